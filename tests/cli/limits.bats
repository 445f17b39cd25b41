#!/usr/bin/env bats
# Input past each limit of docs/limits.md is refused, within a cap on memory and time.

load helpers

setup_file() {
  enter_fixtures
  PYTHONPATH=$ROOT/tests /usr/bin/python3 -B "$ROOT/tests/cli/make_hostile.py"
  make_office
  echo frozen >phrase
  export FROZEN=$ROOT/tests/frozen
}

# capped VERB WORD... allows 128 MiB of data.
capped() {
  local cap=$((128 << 20))
  if sanitized; then cap=unlimited; fi
  timeout 120 prlimit --data="$cap" latcrypt "$1" --backend cpu --threads 1 "${@:2}"
}

# repeated COUNT TEXT; an & in the text stands for the count so far.
repeated() {
  seq "$1" | sed "s/.*/$2/" | tr -d '\n'
}

schema_of() {
  echo "{\"attributes\": [$1]}" >schema
}

@test "an endless file is refused wherever it is given" {
  fails 2 'not a latcrypt file' capped decrypt -k /dev/zero memo.lc
  fails 4 'over 64 KiB' capped decrypt -k ana.key <(printf '{"format":1,' && cat /dev/zero)
  fails 4 'base64' capped decrypt -k ana.key <(echo '-----BEGIN LATCRYPT FILE-----' && cat /dev/zero)
  fails 4 'bytes follow' capped inspect <(cat org.pub /dev/zero)
  fails 4 'payload' capped decrypt -k ana.key <(cat memo.lc /dev/zero)
  fails 2 '4*096' capped keygen -k "$FROZEN/kpabe/master.key" --passphrase-file /dev/zero --policy urgent -o out
  fails 2 '4 MiB' capped setup kpabe --schema <(yes) -o out
  fails 2 '1 MiB' capped policy -p org.pub --policy-file <(yes)
  fails 2 '16 MiB' capped policy -p org.pub legal --records <(yes | tr -d '\n')
  fails 2 '16 MiB' capped policy -p org.pub legal --records <(printf 'hr,legal,urgent\n"' && yes) -o out
  fails 2 '16 MiB' capped encrypt -p "$FROZEN/ipfe/lab.pub" <(yes 1 | tr -d '\n')
  fails 2 '16 MiB' capped setup ipfe --model <(yes | tr -d '\n') -o out
}

@test "a header's depth and width" {
  fails 4 'not well formed' capped inspect deep.lc
  fails 4 'not well formed' capped inspect wide.lc
}

@test "a short file cannot claim gigabytes" {
  fails 4 'cut short' capped encrypt -p bluff.pub memo
  fails 4 'cut short' capped decrypt -k long.key bluff.lc
  fails 4 'has the wrong size' capped inspect bluff-model.key
  for key in bluff-frame.key bluff-secret.key; do
    fails 4 'cut short' capped inspect "$key"
    fails 4 'cut short' capped decrypt -k "$key" bluff.lc
  done
}

@test "a zstd bomb in a key is not unpacked" {
  fails 4 'cut short' capped inspect bomb-vectors.key
  for section in schema policy diagram; do
    fails 4 '"size" has a wrong value' capped inspect "bomb-$section.key"
    fails 4 'zstd frame is not valid' capped inspect "bomb-understated-$section.key"
  done
  fails 4 '"size" has a wrong value' capped inspect bomb-model.key
  fails 4 'does not suit its vectors' capped inspect bomb-lines.key
}

@test "a payload that unpacks to more than the memory streams" {
  size=$((256 << 20))
  head -c $size /dev/zero | capped encrypt -p org.pub -A legal --compress -o zeros.lc
  (($(wc -c <zeros.lc) < size / 500))
  capped decrypt -k ana.key zeros.lc | wc -c | grep -x $size
}

@test "--max-mb stops a payload at its size, and a batch goes on" {
  head -c $((1 << 20)) /dev/zero >fits
  { cat fits && echo; } >over
  latcrypt encrypt -p org.pub -A legal --compress --output-dir sealed over fits
  fails 2 'over.lc: opens to more than the 1 MiB' capped decrypt -k ana.key --max-mb 1 --output-dir opened sealed/{over,fits}.lc
  prints fits ls -A opened
  cmp fits opened/fits
}

@test "a passphrase's work factor" {
  for factor in 9 21 64; do
    fails 4 '"log_n" has a wrong value' capped keygen -k "factor-$factor.key" --passphrase-file phrase --policy urgent
  done
  capped inspect factor-20.key | grep -x 'protected: yes'
  sanitized || fails 1 'memory' capped keygen -k factor-20.key --passphrase-file phrase --policy urgent -o out
}

@test "a schema's limits" {
  fails 2 '4*096' capped setup kpabe --attributes "$(repeated 4096 'a&,')z" -o out
  fails 2 '1*024' capped setup cpabe --attributes "$(repeated 1024 'a&,')z" -o out
  fails 2 '256' capped setup kpabe --attributes "$(repeated 257 a)" -o out
  schema_of "$(repeated 100000 '[')"
  fails 2 'nested' capped setup kpabe --schema schema -o out
  schema_of '{"name": "a", "type": "enum", "values": ["b"], "capacity": 4294967297}'
  fails 2 'capacity' capped setup kpabe --schema schema -o out
  schema_of '{"name": "a", "type": "set", "values": ["b"], "capacity": 4294967296}'
  fails 2 '4*096' capped setup kpabe --schema schema -o out
  schema_of '{"name": "a", "type": "number", "min": 0, "max": 1e20}'
  fails 2 '2^64 values' capped setup kpabe --schema schema -o out
  schema_of '{"name": "a", "type": "number", "min": 0, "max": 1, "step": "1e-999999999"}'
  fails 2 '60 digits' capped setup kpabe --schema schema -o out
}

@test "a policy's limits" {
  repeated 500000 '(' >policy
  fails 2 '1*000 levels' capped policy -p org.pub --policy-file policy
  latcrypt setup cpabe --attributes "$(repeated 64 'a&,')$(repeated 64 'b&,')z" -o wide
  fails 2 '4*096 nodes' capped policy -p wide.pub "$(repeated 64 'a& and b& or ')z"
  fails 2 '256 clauses' capped encrypt -p wide.pub --policy "32 of ($(repeated 64 'a&, ')z)" memo
}

@test "a table's cells" {
  { printf 'hr,legal,urgent\ntrue' && head -c 15000000 /dev/zero | tr '\0' ,; } >table
  fails 2 '1*048*576' capped policy -p org.pub legal --records table -o out
}

@test "the limits on readers and on vectors" {
  mapfile -t readers < <(seq -f '--id=%g' 4097)
  fails 2 '4,096 identities' capped encrypt -p "$FROZEN/ibe/org.pub" "${readers[@]}" memo
  fails 2 '1,024 bytes' capped encrypt -p "$FROZEN/ibe/org.pub" --id "$(repeated 1025 a)" memo
  fails 2 '16*384' capped setup ipfe --length 16385 --max-x 1 --max-y 1 -o out
  fails 2 'no parameters have room' capped setup ipfe --length 16384 --max-x 1e7 --max-y 1e8 -o out
  fails 2 'a key holds at most' capped keygen -k "$FROZEN/ipfe/master.key" --vectors <(yes 1,1) -o out
  fails 2 '1*024' latcrypt inspect --threads 1025 memo.lc
}

@test "a model's counts are not believed" {
  # model CLASSES VECTORS [LINE...]
  model() {
    printf '%s\n' 'svm_type c_svc' 'kernel_type linear' "nr_class $1" "total_sv $2" 'label 1 2' "nr_sv $2 0" 'rho 0' \
      "${@:3}" >model
  }
  model 2147483647 1 SV '1 1:1'
  fails 2 'nr_class*256' capped setup ipfe --model model -o out
  model 2 2147483647 SV '1 1:1'
  fails 2 'total_sv*1048576' capped setup ipfe --model model -o out
  model 2 1048576 SV '1 1:1'
  fails 2 'cut short' capped setup ipfe --model model -o out
  model 2 1 SV '1 2147483647:1'
  fails 2 '16*384' capped setup ipfe --model model -o out
  model 2 1 "probA$(repeated 32641 ' 0')" SV '1 1:1'
  fails 2 'more values than' capped setup ipfe --model model -o out
}

@test "inspect holds a key's policy text to its diagram" {
  capped inspect ana.key | grep -x 'policy_checked: yes'
  fails 4 'not the one that its text states' capped inspect other-text.key
  capped inspect no-text.key | grep -x 'policy_checked: no'
}
