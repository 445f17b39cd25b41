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

@test "a compressed flooded file opens before its first hop, and a payload may be empty" {
  prints "$MESSAGE" latcrypt decrypt -k pre/flooded-next.key pre/flooded-fresh.lc
  latcrypt decrypt -k pre/compact.key pre/empty.lc | cmp - /dev/null
}

@test "an identity beyond ASCII keeps its normal form" {
  for typed in $'zo\xc3\xab.\xc3\x89@example.org' $'ZOe\xcc\x88.E\xcc\x81@example.org'; do
    prints "$MESSAGE" latcrypt decrypt -k <(latcrypt keygen -k ibe/master.key --id "$typed") ibe/unicode.lc
  done
}

@test "a plan without nodes, and one with two, evaluate for new keys" {
  prints "$MESSAGE" latcrypt decrypt <(latcrypt eval --plan kpabe/all.plan kpabe/whole.lc) \
    -k <(latcrypt keygen -q -k kpabe/master.key --passphrase-file <(echo frozen) --all --policy 'urgent or not urgent')
  record=(-A urgent -A city=Zürich -A tags=hr -A temp=0 -A day=2012-03-01 -A month=2012-01-01 -A year=2000-01-01)
  prints new latcrypt decrypt -k <(latcrypt keygen -q -k kpabe/typed.key --policy 'urgent and tags has hr') \
    <(latcrypt encrypt -p kpabe/typed.pub "${record[@]}" <<<new | latcrypt eval --plan kpabe/typed.plan)
}

@test "a key for vectors in steps" {
  prints $'-0.5\n0.5' latcrypt decrypt -k ipfe/half.key ipfe/half.lc
}

@test "models of three classes, of one class and of a regression predict as LIBSVM does" {
  prints $'7\n-1\n2' latcrypt classify -q -k ipfe/polynomial.key ipfe/wide.lc
  prints $'-1\n-1\n-1' latcrypt classify -q -k ipfe/one-class.key ipfe/wide.lc
  latcrypt classify -q -k ipfe/sigmoid.key ipfe/wide.lc |
    jq -se '[., [0.25, -0.25, 1.25]] | transpose | all(.[0] - (2 * (.[1] | tanh) - 0.5) | fabs < 1e-12)'
}

@test "a ciphertext remembers that its table was wider than the model" {
  latcrypt classify -k ipfe/polynomial.key ipfe/wide.lc 2>&1 | grep 'warning: .*3 columns'
}
