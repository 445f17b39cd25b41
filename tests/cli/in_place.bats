#!/usr/bin/env bats
# reseal and passphrase replace the only copy of a file. Whatever happens, it is wholly old or wholly new.

load helpers

setup_file() {
  enter_fixtures
  for name in old new; do
    latcrypt setup kpabe-compact --attributes legal -o "$name"
    latcrypt keygen -k "$name.key" --policy legal -o "ana-$name.key"
  done
  head -c 600000 /dev/urandom >plain
  mkdir -p original/deep
  latcrypt encrypt -p old.pub -A legal -o original/a.lc plain
  latcrypt encrypt -p old.pub -A legal -o original/deep/b.lc plain
  cp -r original store
  echo sesame >phrase
}

RESEAL=(latcrypt reseal -q -k old.key -p new.pub --in-place store)

is_new() {
  latcrypt decrypt -k ana-new.key "store/$1" | cmp - plain
}

# at_each_call 'SYSCALL...' FAULT CHECK COMMAND... injects the fault into the first such call, then into the second,
# until the command succeeds. CHECK gets each exit code. Every kind of call must have been met.
at_each_call() {
  local call n code
  for call in $1; do
    for ((n = 1, code = 1; code != 0; n++)); do
      code=0
      with_faults "$call:$2:when=$n" "${@:4}" 2>log || code=$?
      "$3" "$code"
    done
    ((n > 2))
  done
}

# Each file is old or new, a second run finishes the job, and the store is then put back.
recovers() {
  local file
  for file in a.lc deep/b.lc; do cmp -s {original,store}/$file || is_new $file; done
  "${RESEAL[@]}"
  latcrypt decrypt -k ana-new.key --output-dir out store/a.lc store/deep/b.lc
  cat out/* | cmp - <(cat plain plain)
  rm -r store out
  cp -r original store
}

@test "reseal is killed at each write, sync, link and rename" {
  at_each_call 'write fsync linkat rename' signal=KILL recovers "${RESEAL[@]}" --threads 1
}

@test "reseal meets a full disk at each write, sync, link and rename" {
  fails_cleanly() {
    (($1 == 0)) || { (($1 == 1)) && grep 'No space left' log; }
    prints 2 wc -l < <(find store -type f)
    recovers
  }
  at_each_call 'write fsync linkat rename' error=ENOSPC fails_cleanly "${RESEAL[@]}" --threads 1
}

@test "reseal syncs a file before it takes the old one's place, and writes no plaintext" {
  seq -f 'a secret line %g' 20000 | latcrypt encrypt -p old.pub -A legal -o store/a.lc
  rm -r store/deep
  ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -s 1000000 -e trace=write,pwrite64,writev,fsync,rename "${RESEAL[@]}"
  prints 'write fsync rename fsync' xargs < <(sed -n 's/^[0-9]* *\([a-z0-9]*\)(.*/\1/p' calls | uniq)
  run -1 grep -c 'a secret line' calls
}

@test "a signal between two threads' renames leaves no temporary file" {
  run -143 with_faults linkat:signal=TERM:when=2 -f "${RESEAL[@]}" --threads 2
  prints 2 wc -l < <(find store -type f)
  recovers 143
}

@test "two reseals at once both succeed, and each file is written once" {
  for n in {1..12}; do cp original/a.lc "store/$n.lc"; done
  "${RESEAL[@]/#-q/-v}" 2>one.log &
  "${RESEAL[@]/#-q/-v}" 2>two.log
  wait $!
  prints 14 grep -c wrote < <(cat one.log two.log)
  for n in {1..12}; do is_new "$n.lc"; done
}

@test "a cut or damaged file is never resealed, and the others are" {
  size=$(wc -c <original/a.lc)
  last_chunk=$((600000 % 65536 + 16))
  for length in 0 100 30000 $((size - last_chunk - 65552)) $((size - last_chunk)) $((size - 1)); do
    head -c "$length" original/a.lc >"store/cut-$length.lc"
  done
  for offset in 200 3000 30000 100000 -1; do
    cp original/a.lc "store/flip$offset.lc"
    flip "store/flip$offset.lc" "$offset"
  done
  cat original/a.lc phrase >store/longer.lc
  sha256sum store/{cut,flip,longer}* >sums
  run -4 "${RESEAL[@]}"
  ((${#lines[@]} == 12))
  sha256sum --check sums
  is_new a.lc

  flip store/a.lc -1
  fails 4 damaged latcrypt reseal -k new.key -p new.pub --in-place store/a.lc
  fails 4 damaged latcrypt reseal -k new.key -p new.pub -o copy.lc store/a.lc
  [[ ! -e copy.lc ]]
  run -4 latcrypt decrypt -k ana-new.key -o out <(latcrypt reseal -k old.key -p new.pub store/flip-1.lc)
}

@test "passphrase keeps keys of any kind, and their mode and armor" {
  latcrypt setup gpv --armor -o signer
  chmod 640 signer.key
  cp signer.key before
  latcrypt passphrase -k signer.key --new-passphrase-file phrase
  prints 640 stat -c %a signer.key
  prints '-----BEGIN LATCRYPT FILE-----' head -1 signer.key
  fails 6 'wrong passphrase' latcrypt passphrase -k signer.key --passphrase-file <(echo guess) --remove
  latcrypt passphrase -k signer.key --passphrase-file phrase --new-passphrase-file <(echo other)
  latcrypt passphrase -k signer.key --passphrase-file phrase --new-passphrase-file <(echo other) 2>&1 | grep 'already'
  latcrypt passphrase -k signer.key --passphrase-file <(echo other) --remove 2>&1 | grep 'other users can read'
  cmp signer.key before

  for key in ana-old.key "$ROOT"/tests/frozen/{pre/compact.rekey,ipfe/rbf.key}; do
    install -m 600 "$key" copy
    latcrypt passphrase -k copy --new-passphrase-file phrase
    latcrypt inspect copy | grep 'protected: yes'
    latcrypt passphrase -k copy --passphrase-file phrase --remove
    cmp <(latcrypt inspect copy) <(latcrypt inspect "$key")
    cmp <(tail -c 32 copy) <(tail -c 32 "$key")
  done
}

@test "passphrase refuses what would lose the key, and asks on a terminal" {
  cp old.key before
  fails 2 'passphrase is empty' latcrypt passphrase -k old.key --new-passphrase-file /dev/null
  fails 2 'do not go together' latcrypt passphrase -k old.key --new-passphrase-file phrase --remove
  fails 2 'cannot name a stream' latcrypt passphrase -k <(cat old.key) --remove
  fails 2 'this is a public key' latcrypt passphrase -k old.pub --remove
  fails 2 'no terminal' setsid -w latcrypt passphrase -k old.key
  run -2 on_terminal 'latcrypt passphrase -k old.key' <<<$'one\nanother'
  cmp old.key before
  on_terminal 'latcrypt passphrase -k old.key' <<<$'sesame\nsesame'
  latcrypt keygen -k old.key --passphrase-file phrase --policy legal -o next.key
}

@test "passphrase is killed, or meets a full disk, at each write, sync, link and rename" {
  # This key's passphrase is quick to try.
  locked=$ROOT/tests/frozen/kpabe/master.key
  remove=(latcrypt passphrase -k master.key --passphrase-file secret --remove)
  echo frozen >secret
  install -m 600 "$locked" master.key
  "${remove[@]}"
  mv master.key unlocked
  is_whole() {
    cmp -s master.key "$locked" || cmp master.key unlocked
    [[ -z $(find . \( -name master.key -o -name '.latcrypt-*' \) ! -perm 600) ]]
    "${remove[@]}"
    cmp master.key unlocked
    install -m 600 "$locked" master.key
  }
  install -m 600 "$locked" master.key
  for fault in signal=KILL error=ENOSPC; do
    at_each_call 'write fsync linkat rename' "$fault" is_whole "${remove[@]}"
  done
}

@test "of two changes of a passphrase at once, the second finds the first" {
  echo one >./1
  echo two >./2
  change=(latcrypt passphrase -k old.key --passphrase-file phrase --new-passphrase-file)
  first=0 second=0
  "${change[@]}" 1 &
  "${change[@]}" 2 || second=$?
  wait $! || first=$?
  ((first + second == 6))
  latcrypt passphrase -k old.key --remove --passphrase-file $((first == 0 ? 1 : 2))
}
