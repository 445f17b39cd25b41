#!/usr/bin/env bats
# Payloads, and what happens to the files around a run.

load helpers

SEALED_CHUNK=$((65536 + 16))

setup_file() {
  enter_fixtures
  make_office
  seq 100000 >long
  latcrypt encrypt -p org.pub -A legal -o long.lc long
  echo earlier >out
}

round_trip() {
  latcrypt encrypt -p org.pub -A legal "$@" | latcrypt decrypt -k ana.key
}

# Expects exit 4, with `out` as it was and no new file.
is_rejected() {
  local before
  before=$(ls -A)
  fails 4 "$1: " latcrypt decrypt -k ana.key -o out "$1"
  fails 4 "$1: " latcrypt decrypt -k ana.key -o new "$1"
  prints earlier cat out
  prints "$before" ls -A
}

# Where the payload of long.lc starts.
payload_offset() {
  local size
  size=$(wc -c <long)
  echo $(($(wc -c <long.lc) - size - 16 * (size / 65536 + 1)))
}

part_of_long() {
  dd if=long.lc iflag=skip_bytes,count_bytes skip="$1" count="$2" status=none
}

@test "sizes around a chunk round-trip: plain, compressed and armored" {
  for size in 0 1 65535 65536 65537; do
    head -c "$size" /dev/urandom >data
    round_trip data | cmp - data
    round_trip --compress -a data | cmp - data
  done
}

@test "--compress shrinks the payload" {
  latcrypt encrypt -p org.pub -A legal --compress -o packed.lc long
  (($(wc -c <long.lc) - $(wc -c <packed.lc) > $(wc -c <long) / 2))
}

@test "over 4 GiB round-trip in constant memory" {
  size=$(((4 << 30) + 70000))
  head -c $size /dev/zero | command time -o encrypt.kib -f %M latcrypt encrypt -p org.pub -A legal |
    command time -o decrypt.kib -f %M latcrypt decrypt -k ana.key | cmp -n $size - /dev/zero
  sanitized || (($(<encrypt.kib) < 65536 && $(<decrypt.kib) < 65536))
}

@test "an output that is an input is refused, under any name" {
  ln -s memo soft
  ln memo hard
  for name in memo ./memo soft hard; do
    fails 2 'same file' latcrypt encrypt -p org.pub -o "$name" memo
  done
  # shellcheck disable=SC2094
  fails 2 'same file' latcrypt encrypt -p org.pub -o memo <memo
  fails 2 'same file' bash -c 'latcrypt encrypt -p org.pub memo >>memo'
  fails 2 'same file' latcrypt decrypt -k ana.key -o ana.key memo.lc
  fails 2 'same file' latcrypt keygen -k org.key --policy hr --force -o org.key
  fails 2 'same file' latcrypt keygen -k org.key --policy-file <(echo hr) --new-passphrase-file out --force -o out
  diff -r "$BATS_FILE_TMPDIR/fixtures" . --exclude soft --exclude hard
}

@test "a ciphertext that is cut anywhere is rejected" {
  start=$(payload_offset)
  for size in 100 $((start / 2)) "$start" $((start + SEALED_CHUNK)) $((start + 8 * SEALED_CHUNK)) -1; do
    head -c "$size" long.lc >cut.lc
    is_rejected cut.lc
  done
}

@test "a ciphertext that is changed anywhere is rejected, before and after eval" {
  latcrypt eval -p org.pub --policy 'legal or hr and urgent' -o small.lc long.lc
  for file in long.lc small.lc; do
    for offset in 2000 100000 200000 -400000 -1; do
      cp "$file" changed.lc
      flip changed.lc "$offset"
      is_rejected changed.lc
    done
  done
}

@test "swapped chunks and appended bytes are rejected" {
  start=$(payload_offset)
  reordered() {
    part_of_long 0 "$start"
    part_of_long $((start + $1 * SEALED_CHUNK)) $SEALED_CHUNK
    part_of_long $((start + $2 * SEALED_CHUNK)) $SEALED_CHUNK
    tail -c +$((start + 2 * SEALED_CHUNK + 1)) long.lc
  }
  reordered 0 1 | cmp - long.lc
  reordered 1 0 >swapped.lc
  is_rejected swapped.lc
  echo >>long.lc
  is_rejected long.lc
}

@test "a write that fails leaves the earlier file, and no other" {
  before=$(ls -A)
  fails 1 'out: File too large' prlimit --fsize=100000 latcrypt decrypt -k ana.key -o out long.lc
  prints earlier cat out
  prints "$before" ls -A
}

@test "a signal leaves the earlier file, no plaintext and no core dump" {
  mkfifo slow
  latcrypt encrypt -p org.pub -A legal -o big.lc <(seq 1000000)
  before=$(ls -A)
  for signal in INT KILL QUIT; do
    # A shell starts background jobs with SIGINT and SIGQUIT ignored.
    env --default-signal prlimit --core="$(ulimit -Hc)": latcrypt decrypt -k ana.key -o out slow 3>&- &
    job=$!
    exec 5>slow
    # This is more than a pipe holds, so most of it has been decrypted when head returns.
    head -c -1 big.lc >&5
    prints "$before" ls -A
    grep -E 'core file size +0 ' "/proc/$job/limits"
    kill -s "$signal" $job
    code=0
    wait $job || code=$?
    exec 5>&-
    [[ $(kill -l "$code") == "$signal" ]]
    prints earlier cat out
    prints "$before" ls -A
  done
}

@test "a closed pipe is a quiet end" {
  latcrypt encrypt -p org.pub -A legal -o big.lc <(seq 1000000)
  run -141 bash -o pipefail -c 'latcrypt decrypt -k ana.key big.lc | head -1'
  [[ $output == 1 ]]
}

@test "devices, FIFOs and descriptors are used as they are" {
  latcrypt decrypt -k ana.key -o /dev/null memo.lc
  [[ -c /dev/null ]]
  latcrypt decrypt -k <(cat ana.key) -o /dev/stdout <(cat memo.lc) >>out
  prints $'earlier\nSign by Friday.' cat out
  mkfifo fifo
  latcrypt decrypt -k ana.key -o fifo memo.lc 3>&- &
  cmp fifo memo
  wait $!
  [[ -p fifo ]]
}

@test "a closed standard output is an error, and does not become another file" {
  fails 1 'standard output' bash -c 'latcrypt decrypt -k ana.key memo.lc >&-'
  latcrypt decrypt -v -k ana.key -o out memo.lc 2>&-
  cmp out memo
}

@test "armor, schemas, policies and tables may have CRLF, a BOM and blank lines" {
  as_on_windows() {
    printf '\xEF\xBB\xBF\r\n'
    sed 's/$/\r/'
    printf '\r\n\r\n'
  }
  as_on_windows <"$DATA/weather/schema.json" >schema.json
  echo $'weather = snow\nand wind > 5' | as_on_windows >policy
  as_on_windows <"$DATA/weather/seattle-weather.csv" >table.csv
  latcrypt setup kpabe --schema schema.json -a -o city
  as_on_windows <city.pub >public
  latcrypt keygen -k <(as_on_windows <city.key) --policy-file policy -a | as_on_windows >key
  latcrypt encrypt -p public -A weather=snow -A wind=6 -A date=2012-01-01 -A precipitation=0 -A temp_max=0 -a memo |
    as_on_windows | latcrypt decrypt -k key | cmp - memo
  prints "$(awk -F , 'NR == 1 || $6 == "snow" && $5 > 5' "$DATA/weather/seattle-weather.csv")" \
    latcrypt policy -p public --policy-file policy --records table.csv
}

@test "nothing but a secret key replaces a secret key" {
  latcrypt keygen -k org.key --policy legal -a -o spare.key
  cp spare.key before
  cp memo.lc spare.key.lc
  fails 2 'spare.key: holds a secret key' latcrypt encrypt -p org.pub -A legal -o spare.key memo
  cp memo.lc next.lc
  fails 2 'spare.key: holds a secret key' latcrypt decrypt -k ana.key --output-dir . spare.key.lc next.lc
  cmp before spare.key
  cmp memo next
  latcrypt decrypt -k ana.key -o /dev/stdout memo.lc >>before
  cat spare.key memo | cmp - before

  latcrypt encrypt -p org.pub -A legal -o spare.key.lc ana.key
  latcrypt decrypt -k ana.key --output-dir . spare.key.lc
  cmp ana.key spare.key

  # Longer than the part of an output that is looked at.
  latcrypt setup ipfe --length 1 --max-x 1 --max-y 1 -o lab
  printf '1\n%.0s' {1..200} | latcrypt keygen -q -k lab.key --vectors - -a -o long.key
  (($(wc -c <long.key) > 1 << 20))
  latcrypt encrypt -p org.pub -A legal long.key | latcrypt decrypt -k ana.key -o spare.key
  cmp long.key spare.key
}

@test "an output keeps the ACL of the file that it replaces, and gains none from its folder" {
  mkdir shared
  touch shared/plain
  chmod 640 shared/plain
  setfacl -m user:nobody:rw,group::- out || skip 'this file system has no ACLs'
  setfacl -d -m user:nobody:rw shared
  for file in out shared/plain; do
    before=$(getfacl "$file")
    latcrypt decrypt -k ana.key -o "$file" memo.lc
    prints "$before" getfacl "$file"
  done
}

@test "where an ACL or a group cannot be kept, nobody gains a right" {
  chmod 604 out
  with_faults fchown:error=EPERM latcrypt decrypt -k ana.key -o out memo.lc
  prints 600 stat -c %a out
  setfacl -m user:nobody:-,group::r,other::r out || skip 'this file system has no ACLs'
  with_faults fsetxattr:error=ENOSPC latcrypt decrypt -k ana.key -o out memo.lc
  prints 600 stat -c %a out
}

@test "16 KiB of blank space may come before armor, and more is refused by name" {
  latcrypt encrypt -p org.pub -A legal -a -o memo.asc memo
  for mark in '' $'\xEF\xBB\xBF'; do
    printf '%s%16384s' "$mark" '' | cat - memo.asc | latcrypt decrypt -k ana.key | cmp - memo
    printf '%s%16385s' "$mark" '' | cat - memo.asc >far.asc
    fails 2 'far.asc: *16 KiB of blank space' latcrypt decrypt -k ana.key far.asc
  done
}
