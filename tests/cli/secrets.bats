#!/usr/bin/env bats
# No secret reaches a log, an error message, a temporary file or a core dump.

load helpers
load broker

PLAIN=the-plaintext-of-the-memo
PHRASE=the-passphrase-of-the-keys

setup_file() {
  enter_fixtures
  echo "$PLAIN" >memo
  echo "$PHRASE" >phrase
  echo "not-$PHRASE" >wrong
  mkdir home
}

# logged VERB FLAG... runs with -v, and with an empty folder for its home and its temporary files.
logged() {
  HOME=$PWD/home TMPDIR=$PWD/home latcrypt "$@" -v 2>>all.log
}

# The log must hold no text of ours, and nothing that could be 16 bytes of a key: raw, in base64, or in hex unless a public
# key has it or it names a policy.
log_is_clean() {
  run -1 grep -aF -e "$PLAIN" -e "$PHRASE" "$@" all.log
  run -1 env LC_ALL=C grep -a '[^[:print:]]' all.log
  local word
  while read -r word; do
    grep -qaF "$word" ./*.pub
  done < <(grep -v '^policy_id: ' all.log | grep -oE '[[:alnum:]+/]{22,}')
  prints '' ls -A home
}

@test "no verb logs a secret, whether it succeeds or fails" {
  protect=(--new-passphrase-file phrase)
  open=(--passphrase-file phrase)
  logged setup kpabe --attributes a,b -o kp
  logged keygen -k kp.key --policy a -o kp.user
  logged encrypt -p kp.pub -A a --compress -o kp.lc memo
  logged setup cpabe --attributes a,b -o cp
  logged keygen -k cp.key -A a -o cp.user
  logged encrypt -p cp.pub --policy a -o cp.lc memo
  logged setup ibe -o id
  logged keygen -k id.key --id ana -o id.user
  logged encrypt -p id.pub --id ana -o id.lc memo
  logged setup pre-bv --params compact -o from
  logged setup pre-bv --params compact -o to
  logged keygen -k from.key --to to.pub -o from.rekey
  logged encrypt -p from.pub memo | logged reencrypt -k from.rekey -o to.lc
  cp to.key to.user
  for name in kp cp id to; do
    prints "$PLAIN" logged decrypt -k $name.user $name.lc
    flip $name.lc -1
    run -4 logged decrypt -k $name.user -o out $name.lc
    logged inspect $name.user >>all.log
    logged inspect --json $name.key >>all.log
    flip $name.user -1
    run -4 logged decrypt -k $name.user $name.lc
  done
  logged setup gpv "${protect[@]}" -o me
  logged sign -k me.key "${open[@]}" memo | logged verify -p me.pub -s - memo
  run -6 logged sign -k me.key --passphrase-file wrong memo
  run -2 logged inspect memo
  run -2 logged decrypt -k phrase memo
  log_is_clean
}

@test "a secret key that is given in place of a text is not quoted" {
  logged setup kpabe --attributes a -o kp
  logged setup ipfe --length 3 --max-x 9 --max-y 9 -o lab
  logged setup pre-bv --params compact -a -o armored
  # Its last lines are the secret.
  tail -n 3 armored.key | head -n 2 | cut -c 1-16 | grep -E '.{16}' >secret-lines
  for key in lab.key armored.key; do
    run -2 logged setup kpabe --schema $key -o new
    run -2 logged keygen -k kp.key --policy-file $key -o new
    run -2 logged policy -p kp.pub a --records $key
    run -2 logged keygen -k lab.key --vectors $key -o new
    run -2 logged keygen -k lab.key --model $key -o new
    run -2 logged encrypt -p lab.pub -o new $key
  done
  rm armored.pub
  log_is_clean -f secret-lines
}

@test "a row that is refused is named by its place, not by its values" {
  logged setup ipfe --length 2 --max-x 5000 --max-y 1 -o lab
  for rows in '1,1\n1,73737' '1,1\n1,0.737' '1,1\n1,x737' '1;1\n1;1,737' '2.000\t1\n1\t0,737' \
    '1 1:1\n1 1:73737' '1 1:1\n1 737'; do
    run -2 logged encrypt -p lab.pub -o out < <(printf '%b\n' "$rows")
  done
  prints 7 grep -c 'row 2' all.log
  log_is_clean -e 737
}

@test "a passphrase that is typed after --passphrase is not repeated" {
  run -2 logged setup gpv --passphrase "$PHRASE" -o me
  run -2 logged setup gpv --passphrase="$PHRASE" -o me
  grep -q 'takes no value' all.log
  run -2 logged sign -k me.key --passphrase="$PHRASE" memo
  log_is_clean
}

@test "publishing and subscribing log no message, password or token" {
  latcrypt setup kpabe --attributes a -o org
  latcrypt keygen -k org.key --policy a -o ana.key
  start_broker --auth "$PHRASE"
  host=127.0.0.1:$(<broker.port)
  export LATCRYPT_BROKER=nats://$PHRASE@$host
  start_ready proxy proxy -v
  printf 'a,text\nmaybe,%s\nyes,%s\n' "$PLAIN" "$PLAIN" | logged publish -p org.pub --records - --skip-invalid
  run -2 logged publish -p org.pub --records - <<<"yes,$PLAIN"
  prints "yes,$PLAIN" logged search -k ana.key
  run -5 logged search -k ana.key --broker "nats://not-$PHRASE@$host"
  run -5 logged search -k ana.key --broker "nats://ana:$PHRASE@$host,nats://ana:$PHRASE@$host"
  grep -qF "$host,$host" all.log
  # The comma makes this a list, whose first URL has no valid port.
  run -2 logged search -k ana.key --broker "nats://127.0.0.1:$PHRASE,$PHRASE@$host"
  cat proxy.log >>all.log
  run -1 grep -aF -e "$PLAIN" -e "$PHRASE" all.log
  run -1 grep -rF "$PLAIN" store home
}

# files.bats checks the limit on a core's size, which the kernel disregards where it pipes dumps to a program.
@test "the process cannot be dumped by the time that it reads a key" {
  mkfifo slow.key
  # The kernel gives the /proc files of such a process to root. Under root, another group shows the difference.
  as_user=()
  ((EUID != 0)) || as_user=(setpriv --regid 65534 --keep-groups)
  start reader "${as_user[@]}" cat slow.key
  exec 5>slow.key
  [[ $(stat -c %u:%g "/proc/$(<reader.pid)/environ") != 0:0 ]]
  exec 5>&-
  finish reader

  start reader "${as_user[@]}" latcrypt decrypt -k slow.key memo
  exec 5>slow.key
  prints 0:0 stat -c %u:%g "/proc/$(<reader.pid)/environ"
  exec 5>&-
}
