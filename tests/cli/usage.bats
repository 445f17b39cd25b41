#!/usr/bin/env bats
# Flags, exit codes and messages.

load helpers

setup_file() {
  enter_fixtures
  make_office
}

@test "a run that succeeds prints its result and nothing else" {
  run -0 latcrypt setup kpabe --attributes 'a, b' --attributes c -o new
  [[ -z $output ]]
  run -0 latcrypt decrypt -k ana.key memo.lc
  [[ $output == 'Sign by Friday.' ]]
}

@test "-v reports on standard error" {
  latcrypt decrypt -v -k ana.key memo.lc 2>log | cmp - memo
  grep 'back end' log
}

@test "--version names the back ends" {
  latcrypt --version | grep -E '^latcrypt [0-9.]+ .*cpu.*reference'
}

@test "exit 1: a missing file, a folder, a full disk" {
  fails 1 'nowhere.lc: No such file' latcrypt decrypt -k ana.key nowhere.lc
  fails 1 'nowhere/out: No such file' latcrypt decrypt -k ana.key -o nowhere/out memo.lc
  fails 1 '.: Is a directory' latcrypt encrypt -p org.pub .
  fails 1 '/dev/full: No space left' latcrypt decrypt -k ana.key -o /dev/full memo.lc
}

@test "exit 2: wrong verbs and flags" {
  fails 2 'a verb comes first' latcrypt
  fails 2 "no verb 'encrpyt'*encrypt" latcrypt encrpyt
  fails 2 "no scheme 'rsa'*kpabe" latcrypt setup rsa -o new
  fails 2 'needs -o NAME' latcrypt setup kpabe --attributes a
  fails 2 'needs --schema FILE or --attributes' latcrypt setup kpabe -o new
  fails 2 'needs -k FILE' latcrypt decrypt memo.lc
  fails 2 'no flag --compres;*encrypt --help' latcrypt encrypt -p org.pub --compres memo
  fails 2 '-o is given twice' latcrypt decrypt -k ana.key -o a -o b memo.lc
  fails 2 '--output*FILE missing' latcrypt decrypt -k ana.key memo.lc -o
  fails 2 '--output= has no value' latcrypt encrypt -p org.pub --output= memo
  fails 2 "unexpected argument 'and'" latcrypt keygen -k org.key --policy legal and hr -o new.key
  fails 2 'needs --output-dir' latcrypt decrypt -k ana.key memo.lc memo.lc
  fails 2 'do not go together' latcrypt keygen -k org.key --policy hr --policy-file memo
  fails 2 "--threads*not '2x'" latcrypt decrypt -k ana.key --threads 2x memo.lc
  fails 2 "--backend*not 'gpu'" latcrypt decrypt -k ana.key --backend gpu memo.lc
  fails 2 'standard input can serve for only one' latcrypt decrypt -k - <ana.key
  prints $'ana.key\nmemo\nmemo.lc\norg.key\norg.pub' ls -A
}

@test "exit 2: a file of the wrong kind is named, with what was wanted" {
  fails 2 'org.pub: *public key*secret key' latcrypt decrypt -k org.pub memo.lc
  fails 2 'org.key: *master key*public key' latcrypt encrypt -p org.key memo
  fails 2 'ana.key: *user?s key*master key' latcrypt keygen -k ana.key --policy hr
  fails 2 'org.key: *master key*user?s key' latcrypt decrypt -k org.key memo.lc
  fails 2 'org.pub: *public key*ciphertext' latcrypt decrypt -k ana.key org.pub
  fails 2 'memo: *not a latcrypt file' latcrypt decrypt -k ana.key memo
}

@test "exit 3: the policy does not hold" {
  latcrypt encrypt -p org.pub -A hr -o hr.lc memo
  fails 3 'hr.lc: *policy' latcrypt decrypt -k ana.key hr.lc
  fails 3 'hr.lc: *policy' latcrypt eval -p org.pub --policy legal hr.lc
  fails 3 'does not hold' latcrypt policy -p org.pub legal -A hr
}

@test "exit 4: a damaged key" {
  flip ana.key -100
  fails 4 'ana.key: ' latcrypt decrypt -k ana.key memo.lc
}

@test "exit 5: a GPU that is not there" {
  fails 5 '' latcrypt decrypt --backend cuda --device 200 -k ana.key memo.lc
}

@test "exit 7: another authority" {
  latcrypt setup kpabe --attributes hr,legal,urgent -o other
  latcrypt encrypt -p other.pub -A legal -o other.lc memo
  fails 7 'other.lc: *authority' latcrypt decrypt -k ana.key other.lc
  fails 7 'other.lc: *authority' latcrypt eval -p org.pub --policy legal other.lc
  fails 7 'other.lc: *authority' latcrypt inspect -p org.pub other.lc
}

@test "every back end and thread count opens the others' files" {
  latcrypt encrypt --backend reference --threads 3 -p org.pub -A legal memo |
    latcrypt decrypt --backend cpu --threads 1 -k ana.key | cmp - memo
  latcrypt decrypt --backend reference -k ana.key memo.lc | cmp - memo
}

@test "names that look like flags or lists are files" {
  cp memo.lc ./-x
  cp memo.lc '[a,b]'
  latcrypt decrypt -k ana.key -- -x | cmp - memo
  latcrypt decrypt -k ana.key '[a,b]' | cmp - memo
}

@test "control characters in users' text do not reach standard error" {
  hostile=$'x\e[2J\nlatcrypt: y'
  for arguments in 'inspect' 'decrypt -k ana.key --backend' 'encrypt -p org.pub memo -A' 'policy -p org.pub'; do
    # shellcheck disable=SC2086
    run ! latcrypt $arguments "$hostile"
    [[ ${#lines[@]} == 1 && $output != *$'\e'* ]]
  done
}

@test "inspect describes every kind of file, and each begins with a line of JSON" {
  latcrypt policy -p org.pub legal -o legal.plan
  latcrypt eval --plan legal.plan -o small.lc memo.lc
  for file in org.pub org.key ana.key memo.lc small.lc legal.plan; do
    latcrypt inspect --json "$file" | jq -er 'select(.scheme == "kpabe" and .params.n == 2048 and
      .params.log_q > 0 and .params.security_bits >= 128 and .fingerprint) | .kind' >>kinds
    prints "$(tail -1 kinds)" jq -r .kind < <(head -1 "$file")
  done
  prints 6 wc -l < <(sort -u kinds)
  latcrypt inspect -p org.pub <memo.lc | grep 'legal: yes'
}

@test "a key of a scheme that the verb does not serve is named, with what is wanted" {
  latcrypt setup gpv -o signer
  fails 2 'signer.key: decrypt does not work with gpv keys; *wanted: kpabe' latcrypt decrypt -k signer.key signer.pub
  fails 2 'signer.pub: encrypt *wanted' latcrypt encrypt -p signer.pub -o out signer.pub
  fails 2 'signer.key: keygen *wanted' latcrypt keygen -k signer.key -o out
}
