#!/usr/bin/env bats
# An earlier build wrote these files, and every later one must open them. Never replace one.

load helpers

MESSAGE='Frozen for every later release.'

setup() {
  set -o pipefail
  cd "$ROOT/tests/frozen" || return
}

@test "flooded and Ring-GSW re-encryption keys pass a file on, and their recipients' public keys take new ones" {
  for set in flooded gsw; do
    prints "$MESSAGE" latcrypt decrypt -k "pre/$set-next.key" <(latcrypt reencrypt -k "pre/$set-next.rekey" "pre/$set.lc")
    prints new latcrypt decrypt -k "pre/$set-next.key" <(latcrypt encrypt -p "pre/$set-next.pub" <<<new)
  done
}

@test "a payload of two chunks" {
  latcrypt decrypt -k pre/compact.key pre/two-chunks.lc | cmp - <(seq 20000)
}

@test "two blocks of rows, and an armored key under a passphrase at the default cost" {
  key=$BATS_TEST_TMPDIR/triple.key
  latcrypt keygen -q -k ipfe/blocks.key --passphrase-file <(printf 'Z\xc3\xbcrich, frozen\n') --vectors - -o "$key" <<<3
  latcrypt decrypt -k "$key" ipfe/blocks.lc | cmp - <(seq 0 2050 | awk '{ print 3 * ($1 % 5 - 2) }')
}

@test "a ciphertext-policy schema with padding, before and after its extension" {
  prints "$MESSAGE" latcrypt decrypt -k <(latcrypt keygen -k cpabe/extended.key -A urgent -A team=audit) cpabe/extended.lc
  fails 3 policy latcrypt decrypt -k cpabe/padded-user.key cpabe/extended.lc
  prints new latcrypt decrypt -k cpabe/padded-user.key \
    <(latcrypt encrypt -p cpabe/extended.pub --policy 'urgent and team = legal' <<<new)
}

@test "a key-policy schema with every type and option gives the same codes and diagram after its extension" {
  policy='city = "Zürich" and tags has hr and temp < 0 and day = 2012-02-29 and month >= 2012-04-01 and year < 2002-01-01'
  prints "$MESSAGE" latcrypt decrypt -k <(latcrypt keygen -q -k kpabe/typed.key --policy "$policy") kpabe/typed.lc
  prints '[true,"Zürich",["hr"],"-3.5","2012-02-29","2012-04-01","2001-01-01"]' \
    jq -c '.attributes | [.urgent, .city, .tags, .temp, .day, .month, .year]' \
    <(latcrypt inspect --json -p kpabe/typed.pub kpabe/typed.lc)
}
