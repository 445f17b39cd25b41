#!/usr/bin/env bats
# Key files and passphrases.

load helpers

setup_file() {
  enter_fixtures
  make_office
  echo 'correct horse' >phrase
  latcrypt keygen -k org.key --policy legal --new-passphrase-file phrase -o locked.key
}

# type_at PROMPT KEYS waits until the file `screen` shows the prompt.
type_at() {
  eventually grep -qs "$1" screen
  printf '%s' "$2"
}

@test "secret keys have mode 0600, whatever they replace" {
  umask 000
  touch new.key
  latcrypt setup kpabe --attributes a --force -o new
  latcrypt keygen -k new.key --policy a -o a.key
  prints $'600\n600\n666' stat -c %a new.key a.key new.pub
}

@test "a key that is redirected to a file that others can read draws a warning, unless -q" {
  umask 022
  latcrypt keygen -k org.key --policy legal 2>&1 >open.key | grep warning
  latcrypt decrypt -k open.key memo.lc | cmp - memo
  run -0 bash -c 'latcrypt keygen -q -k org.key --policy legal >open.key'
  [[ -z $output ]]
}

@test "setup and keygen overwrite only with --force" {
  fails 2 'ana.key: exists*--force' latcrypt keygen -k org.key --policy hr -o ana.key
  fails 2 'org.key: exists*--force' latcrypt setup kpabe --attributes a -o org
  diff -r "$BATS_FILE_TMPDIR/fixtures" .
  latcrypt setup kpabe --attributes a --force -o org
  fails 7 'authority' latcrypt inspect -p org.pub memo.lc
  latcrypt inspect -p org.pub org.key
}

@test "setup writes both files or neither" {
  touch half.pub
  fails 2 'half.pub: exists' latcrypt setup kpabe --attributes a -o half
  [[ ! -e half.key ]]

  # The secret key's name is taken while setup waits for its schema.
  mkfifo schema
  race() {
    { mkdir "$1.key" && cat "$DATA/weather/schema.json"; } >schema 3>&- &
    run ! latcrypt setup kpabe --schema schema "${@:2}" -o "$1"
    [[ $output == *"$1.key"* ]]
  }
  race new
  [[ ! -e new.pub ]]
  echo earlier >old.pub
  race old --force
  prints earlier cat old.pub
}

@test "two outputs that lead to one file are refused, and nothing changes" {
  ln -s k.key k.pub
  fails 2 'k.pub: is the same file as the output k.key' latcrypt setup ibe --force -o k
  [[ ! -e k.key ]]
  cp org.key k.key
  fails 2 'same file' latcrypt setup ibe --force -o k
  cmp org.key k.key

  mkdir out
  ln -s memo.lc out/phrase.lc
  fails 2 'would both be written' latcrypt encrypt -p org.pub --output-dir out memo phrase
  fails 2 'same file' latcrypt bench --compare a.json b.json --svg chart -o ./chart
}

is_pair() {
  prints "$(head -1 "$1.key" | jq .fingerprint)" jq .fingerprint < <(head -1 "$1.pub")
}

@test "two setups at once leave a matching pair" {
  # The first pauses after each file that it names, and the second starts in the first pause.
  with_faults linkat:delay_exit=500000 latcrypt setup ibe --force -o k 3>&- &
  job=$!
  eventually test -e k.pub -o -e k.key
  latcrypt setup ibe --force -o k
  wait $job
  is_pair k
  run -2 ls -d .latcrypt*
}

@test "SIGKILL at any step of setup never leaves a public key without its secret key" {
  for earlier in false true; do
    for step in linkat:when={1,2,3} rename,renameat,renameat2 unlink,unlinkat:when={1,2}; do
      rm -f k.pub k.key
      ! $earlier || latcrypt setup ibe -o k
      with_faults "$step:signal=KILL" latcrypt setup ibe --force -o k || true
      [[ ! -e k.pub ]] || is_pair k
    done
  done
  latcrypt setup ibe --force -o k
  is_pair k
}

@test "a failure at the last step of setup puts both earlier files back" {
  chmod 640 org.pub
  fails 1 'org.pub: Input/output' with_faults linkat:error=EIO:when=3 latcrypt setup ibe --force -o org
  diff -r "$BATS_FILE_TMPDIR/fixtures" .
  latcrypt setup ibe --force -o org
  prints $'640\n600' stat -c %a org.pub org.key
}

@test "a file system without hard links takes a key; if it cannot create exclusively either, --force is named" {
  with_faults link,linkat:error=EPERM latcrypt keygen -k org.key --policy legal -o first.key
  fat='link,linkat:error=EPERM renameat2:error=EINVAL'
  fails 1 'new.key: this file system*--force' with_faults "$fat" latcrypt keygen -k org.key --policy legal -o new.key
  [[ ! -e new.key ]]
  with_faults "$fat" latcrypt keygen -k org.key --policy legal --force -o new.key
  for key in first.key new.key; do latcrypt decrypt -k $key memo.lc | cmp - memo; done
}

@test "a passphrase file opens the key, with any line end or none" {
  for text in 'correct horse' '\xEF\xBB\xBFcorrect horse\r\nsecond line\n'; do
    latcrypt decrypt -k locked.key --passphrase-file <(printf '%b' "$text") memo.lc | cmp - memo
  done
  latcrypt inspect --json locked.key | jq -e .protected
}

@test "exit 6: a wrong passphrase" {
  fails 6 'locked.key: *passphrase' latcrypt decrypt -k locked.key --passphrase-file memo memo.lc
}

@test "an empty or endless passphrase is refused" {
  fails 2 '/dev/null: *empty' latcrypt keygen -k org.key --policy hr --new-passphrase-file /dev/null -o new.key
  fails 2 '/dev/zero: *at most' latcrypt keygen -k org.key --policy hr --new-passphrase-file /dev/zero -o new.key
}

@test "without a terminal, the flag is named and nothing waits" {
  fails 2 'locked.key: *--passphrase-file' setsid --wait latcrypt decrypt -k locked.key memo.lc
  fails 2 '--new-passphrase-file' setsid --wait latcrypt setup kpabe --attributes a --passphrase -o new
}

@test "prompts use the terminal, without echo, while standard input carries data" {
  { type_at 'new key' $'open sesame\n' && type_at again $'open sesame\n' && type_at 'for new.key' $'open sesame\n'; } |
    on_terminal 'latcrypt keygen -k org.key --policy legal --passphrase -o new.key &&
      cat memo.lc | latcrypt decrypt -k new.key' >screen
  grep 'Sign by Friday' screen
  run -1 grep sesame screen
}

@test "two passphrases that differ make no key" {
  run -2 on_terminal 'latcrypt setup kpabe --attributes a --passphrase -o new' <<<$'one\ntwo'
  [[ $output == *differ* && ! -e new.key && ! -e new.pub ]]
}

@test "Ctrl-C at the prompt gives the terminal its echo back" {
  # shellcheck disable=SC2016
  { type_at Passphrase $'\x03' && type_at 'exit 130' ''; } |
    on_terminal 'trap : INT; env --default-signal latcrypt decrypt -k locked.key memo.lc; code=$?
      stty -a; echo "exit $code"' >screen
  grep ' echo ' screen
}
