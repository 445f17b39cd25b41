#!/usr/bin/env bats
# age-plugin-latcrypt under the real clients: Debian's age, and conda-forge's age, rage and SOPS, which
# scripts/test installs in build/age-clients.

load helpers

CLIENTS=$ROOT/build/age-clients/bin

setup_file() {
  enter_fixtures
  unset LATCRYPT_KEYS
  echo 'Sign by Friday.' >memo
  latcrypt setup kpabe-compact --attributes hr,legal -o org
  latcrypt keygen -k org.key --holder ana --policy hr -o ana.key
  latcrypt keygen -k org.key --holder bob --policy legal -o bob.key
  latcrypt setup kpabe-compact --attributes hr,legal -o other
  latcrypt keygen -k other.key --policy hr -o stranger.key
  latcrypt keygen -k org.key --policy hr --new-passphrase-file <(echo 'open sesame') -o locked.key
  latcrypt setup kpabe --attributes hr,legal -o kp
  latcrypt setup cpabe --attributes hr,legal -o cp
  latcrypt setup ibe -o id
  for role in hr legal; do
    latcrypt keygen -k kp.key --policy "$role" -o "kp-$role.key"
    latcrypt keygen -k cp.key -A "$role" -o "cp-$role.key"
    latcrypt keygen -k id.key --id "$role" -o "id-$role.key"
  done
  age-keygen -o native.identity 2>/dev/null
}

# A string names its key's path, so each test makes its own.
office() {
  latcrypt age -p org.pub -A hr -o hr.recipient
  for name in ana bob stranger locked; do latcrypt age -k "$name.key" -o "$name.identity"; done
}

needs() {
  [[ -x $CLIENTS/$1 ]] || skip "conda-forge's $1 is not installed; scripts/test does that if there is micromamba"
}

# refused PATTERN COMMAND... expects a client to fail, with no output, and to show the glob PATTERN.
refused() {
  local code=0
  setsid -w "${@:2}" >refused.out 2>refused.error </dev/null || code=$?
  [[ $code != 0 && ! -s refused.out && $(<refused.error) == *$1* ]] ||
    { echo "${*:2}: wanted '$1', but got exit $code and: $(<refused.error)" && false; }
}

# stanza WORDS [FILE] prints a message of the plugin protocol.
stanza() {
  echo "-> $1"
  base64 -w0 "${2:-/dev/null}" | tr -d = | awk '{ s = $0 } END { for (i = 1; i <= length(s) + 1; i += 64) print substr(s, i, 64) }'
}

# converse MACHINE sends standard input, `done`, and an `ok` for whatever comes, and prints the plugin's commands.
converse() {
  { cat && stanza 'done' && for _ in 1 2 3 4 5 6; do stanza ok; done; } >conversation
  age-plugin-latcrypt "--age-plugin=$1" <conversation >answers
  sed -n 's/^-> //p' answers
}

# body_of FILE prints the ciphertext in an age file's first stanza.
body_of() {
  sed -n '3,/^--- /{/^--- /q;p}' "$1" | tr -d '\n' | awk '{ while (length($0) % 4) $0 = $0 "="; print }' | base64 -d
}

# serves CLIENT AUTHORITY...
# shellcheck disable=SC2086
serves() {
  while IFS='|' read -r name file reader outsider; do
    [[ " ${*:2} " == *" $name "* ]] || continue
    latcrypt age -p "$name.pub" $file -o to
    latcrypt age -k "$reader.key" -o in
    latcrypt age -k "$outsider.key" -o out
    "$1" -R to -o "$name.age" memo
    prints 'Sign by Friday.' "$1" -d -i out -i in "$name.age"
    refused "$outsider.key" "$1" -d -i out "$name.age"
  done <<'END'
org|-A hr|ana|bob
kp|-A hr|kp-hr|kp-legal
cp|--policy hr|cp-hr|cp-legal
id|--id ana --id HR|id-hr|id-legal
END
}

# type_at_prompt CLIENT PASSPHRASE opens memo.age with the protected key.
type_at_prompt() {
  rm -f screen opened
  # shellcheck disable=SC2094
  { eventually grep -qs 'Passphrase for .*locked.key' screen && sleep 0.3 && echo "$2"; } |
    PINENTRY_PROGRAM='' on_terminal "$1 -d -i locked.identity -o opened memo.age" >screen
}

# asks_for_passphrase CLIENT
asks_for_passphrase() {
  office
  "$1" -R hr.recipient -o memo.age memo
  type_at_prompt "$1" 'open sesame'
  cmp memo opened
}

@test "Debian's age serves every scheme" {
  serves age org kp cp id
}

@test "conda-forge's age serves every scheme" {
  needs age
  serves "$CLIENTS/age" org kp cp id
}

# rage takes seconds to read the longer headers of the other two schemes.
@test "rage serves kpabe-compact and ibe, and exchanges files with age" {
  needs rage
  serves "$CLIENTS/rage" org id
  prints 'Sign by Friday.' age -d -i in id.age
  age -a -R to memo | "$CLIENTS/rage" -d -i in | cmp - memo
}

@test "SOPS keeps a file's values for the keys that its attributes admit" {
  needs sops
  office
  echo 'password: hunter2' >plain.yaml
  "$CLIENTS/sops" encrypt --age "$(<hr.recipient),$(age-keygen -y native.identity)" plain.yaml >sealed.yaml
  run -1 grep hunter2 sealed.yaml
  for name in ana native; do
    prints 'password: hunter2' env SOPS_AGE_KEY_FILE="$name.identity" "$CLIENTS/sops" decrypt sealed.yaml
  done
  refused 'Failed to get the data key' env SOPS_AGE_KEY_FILE=bob.identity "$CLIENTS/sops" decrypt sealed.yaml
}

@test "age goes on past another key, another authority, a missing key and a foreign stanza" {
  office
  latcrypt age -p other.pub -A legal -o other.recipient
  age -R other.recipient -r "$(age-keygen -y native.identity)" -R hr.recipient -o memo.age memo
  cp ana.key gone.key
  latcrypt age -k gone.key -o gone.identity
  rm gone.key
  cat {stranger,bob,gone,ana}.identity >all
  prints 'Sign by Friday.' age -d -i all memo.age
  prints 'Sign by Friday.' age -d -i bob.identity -i native.identity memo.age
  refused 'gone.key: no such file; set LATCRYPT_KEYS*no identity matched' age -d -i gone.identity memo.age
  age -r "$(age-keygen -y native.identity)" -o native.age memo
  run -0 age -d -i all -i native.identity native.age
  [[ $output == 'Sign by Friday.' ]]
}

@test "a revocation applies to a recipient that was made before it, and an older public key is refused" {
  office
  cp org.pub old.pub
  age -R hr.recipient -o before.age memo
  latcrypt keygen -k org.key --holder cy --policy hr -o cy.key
  latcrypt revoke -k org.key --holder ana
  age -R hr.recipient -o after.age memo
  refused revoked age -d -i ana.identity after.age
  prints 'Sign by Friday.' age -d -i <(latcrypt age -k cy.key) after.age
  prints 'Sign by Friday.' age -d -i ana.identity before.age

  latcrypt age -p org.pub -A hr -o later.recipient
  mkdir keys
  mv org.pub keys/new.pub
  cp old.pub org.pub
  cp old.pub keys/org.pub
  refused 'org.pub: is older than the recipient' age -R later.recipient memo
  LATCRYPT_KEYS=$PWD/keys age -R hr.recipient -o newest.age memo
  refused revoked age -d -i ana.identity newest.age
}

@test "LATCRYPT_KEYS finds the same authority's keys under any name, and no other's" {
  office
  mkdir keys
  mv org.pub keys/z.pub
  mv ana.key keys/z.key
  cp memo bob.key stranger.key other.pub org.key keys
  refused 'org.pub: no such file; set LATCRYPT_KEYS' age -R hr.recipient memo
  cp other.pub org.pub
  refused 'org.pub: is not the public key of the authority' age -R hr.recipient memo
  refused 'must be an absolute path' env LATCRYPT_KEYS=keys age -R hr.recipient memo
  refused 'No such file*LATCRYPT_KEYS' env LATCRYPT_KEYS="$PWD/nowhere" age -R hr.recipient memo
  # shellcheck disable=SC2030
  export LATCRYPT_KEYS=$PWD/keys
  age -R hr.recipient -o memo.age memo
  prints 'Sign by Friday.' age -d -i ana.identity memo.age
  flip keys/z.pub -1
  refused 'z.pub: *damaged' age -R hr.recipient memo
}

@test "age asks for a passphrase, and only where the key may be needed" {
  asks_for_passphrase age
  run ! type_at_prompt age 'open barley'
  grep -i 'wrong passphrase\|passphrase is wrong' screen
  [[ ! -e opened ]]
  prints 'Sign by Friday.' setsid -w age -d -i locked.identity -i ana.identity memo.age
  age -R <(latcrypt age -p other.pub -A hr) -o other.age memo
  run -0 setsid -w age -d -i locked.identity -i stranger.identity other.age
  [[ $output == 'Sign by Friday.' ]]
}

@test "rage asks for a passphrase" {
  needs rage
  asks_for_passphrase "$CLIENTS/rage"
}

@test "a newer age mixes the recipient with a post-quantum one, and with a classic one only if that is allowed" {
  needs age
  office
  "$CLIENTS/age-keygen" -pq -o pq.identity
  "$CLIENTS/age" -R hr.recipient -R <("$CLIENTS/age-keygen" -y pq.identity) memo | age -d -i ana.identity | cmp - memo
  age-keygen -y native.identity >native.recipient
  refused 'post-quantum' "$CLIENTS/age" -R hr.recipient -R native.recipient memo
  "$CLIENTS/age" -R <(latcrypt age -p org.pub -A hr --allow-classic) -R native.recipient memo |
    age -d -i ana.identity | cmp - memo
}

@test "the plugin serves several files at once, passes over unknown commands, and sends no stanza after an error" {
  office
  head -c 16 /dev/urandom >file-key
  request() {
    stanza "add-recipient $(<hr.recipient)" && stanza 'grease a b' memo && stanza extension-labels
    stanza wrap-file-key file-key && stanza wrap-file-key file-key
  }
  prints $'labels postquantum\nrecipient-stanza 0 latcrypt\nrecipient-stanza 1 latcrypt\ndone' \
    converse recipient-v1 < <(request)
  sed -n '/^-> recipient-stanza/,/^-> done/{/^-> done/q;p}' answers >stanzas
  prints $'file-key 0\nfile-key 1\ndone' converse identity-v1 < <(
    stanza "add-identity $(<bob.identity)" && stanza 'recipient-stanza 0 X25519 abc' memo && cat stanzas
    stanza "add-identity $(<ana.identity)" && stanza "add-identity $(<ana.identity)"
  )
  diff <(stanza 'file-key 0' file-key) <(head -2 answers)

  prints $'error recipient 1\ndone' converse recipient-v1 < <(request && stanza "add-recipient $(<hr.recipient)q")
  prints $'error identity 0\ndone' converse recipient-v1 < <(request && stanza "add-identity $(<ana.identity)")
  prints $'error identity 1\ndone' converse identity-v1 < <(
    stanza "add-identity $(<ana.identity)" && stanza 'add-identity AGE-PLUGIN-LATCRYPT-1QQ' && cat stanzas
  )
  fails 2 'recipient-v1 or identity-v1' age-plugin-latcrypt --age-plugin=recipient-v2
  fails 2 "not age's plugin protocol" age-plugin-latcrypt --age-plugin=identity-v1 <memo
  fails 2 "latcrypt age --help" age-plugin-latcrypt
}

@test "a stanza that is damaged, or is an ordinary ciphertext, is an error and gives no key" {
  office
  age -R hr.recipient -o memo.age memo
  body_of memo.age >good
  cp good early && flip early 2000
  cp good late && flip late -1
  head -c 16 /dev/zero | latcrypt encrypt -p org.pub -A hr -o short
  head -c 100000 /dev/zero | latcrypt encrypt -p org.pub -A hr --compress -o long
  offer() {
    stanza "add-identity $(<ana.identity)" && stanza 'recipient-stanza 0 other' && stanza "recipient-stanza 0 $1" "$2"
  }
  prints $'file-key 0\ndone' converse identity-v1 < <(offer latcrypt good)
  prints $'error stanza 0 1\ndone' converse identity-v1 < <(offer 'latcrypt more' good)
  for body in early late short long memo org.pub /dev/null; do
    prints $'error stanza 0 1\ndone' converse identity-v1 < <(offer latcrypt "$body")
  done
}

@test "a recipient without attributes gets a warning, and decrypt names an age file" {
  run -0 latcrypt age -p org.pub -o bare.recipient
  [[ $output == *'warning: '*'no attributes'* ]]
  run -0 latcrypt age -p org.pub -A hr -o hr.recipient
  [[ $output != *warning* ]]
  age -R hr.recipient -o memo.age memo
  age -R hr.recipient -a -o armored.age memo
  age -e -i native.identity -o native.age memo
  fails 4 'an age file' latcrypt decrypt -k ana.key memo.age
  for name in armored native; do fails 2 'an age file' latcrypt decrypt -k ana.key "$name.age"; done
}

@test "the verb refuses what age could not use" {
  latcrypt setup gpv -o signer
  fails 2 'needs -p FILE or -k FILE' latcrypt age
  fails 2 'org.key: is a master-key' latcrypt age -k org.key
  fails 2 'ana.key: is a user-key' latcrypt age -p ana.key
  fails 2 'not of gpv' latcrypt age -p signer.pub
  fails 2 salary latcrypt age -p org.pub -A salary
  fails 2 '--policy does not go with' latcrypt age -p org.pub --policy hr
  fails 2 '-A does not go with -k' latcrypt age -k ana.key -A hr
  fails 2 'needs --id' latcrypt age -p id.pub
  fails 2 'a file that stays' latcrypt age -k <(cat ana.key)
  fails 1 missing.pub latcrypt age -p missing.pub
  fails 2 'age takes 8192' latcrypt age -p id.pub --id={a,b,c,d,e,f}"$(printf %01000d 0)"
}

@test "a long recipient, and a path with spaces and accents, reach the plugin whole" {
  mkdir 'clés à nous'
  echo '{"attributes": [{"name": "labels", "type": "tags"}]}' >schema.json
  latcrypt setup kpabe-compact --schema schema.json -o 'clés à nous/org'
  tag=$(printf %01000d 0)
  latcrypt keygen -k 'clés à nous/org.key' --policy "labels has d$tag" -o 'clés à nous/d.key'
  latcrypt age -p 'clés à nous/org.pub' --attribute=labels={a,b,c,d}"$tag" -o long.recipient
  latcrypt age -k './clés à nous/../clés à nous/d.key' -o d.identity
  for client in age "$CLIENTS/age" "$CLIENTS/rage"; do
    command -v "$client" || continue
    "$client" -R long.recipient memo | "$client" -d -i d.identity | cmp - memo
  done
}

@test "a frozen file, identity and recipient keep working" {
  cd "$ROOT/tests/frozen"
  # shellcheck disable=SC2031
  export LATCRYPT_KEYS=$PWD/ibe
  prints 'Frozen for every later release.' age -d -i age/ana.identity age/memo.age
  prints new age -d -i age/ana.identity <(age -R age/ana.recipient <<<new)
  # The stanza is what its specification says: an ordinary ciphertext of a line and 16 bytes.
  body_of age/memo.age | latcrypt decrypt -k ibe/user.key -o "$BATS_TEST_TMPDIR/plaintext"
  prints 'latcrypt age file key' head -1 "$BATS_TEST_TMPDIR/plaintext"
  prints 38 wc -c <"$BATS_TEST_TMPDIR/plaintext"
}
