#!/usr/bin/env bats
# What reseal keeps and what it refuses, for each scheme. in_place.bats interrupts it.

load helpers

MESSAGE='Frozen for every later release.'
FROZEN=$ROOT/tests/frozen

setup_file() {
  enter_fixtures
  make_office
  latcrypt setup kpabe-compact --attributes urgent,legal,hr -o new
  latcrypt keygen -k new.key --holder ana --policy legal -o ana2.key
  latcrypt keygen -k new.key --holder bo --policy 'hr or legal' -o bo2.key
}

# authority NAME SCHEME ATTRIBUTE... makes one whose schema has these JSON objects.
authority() {
  latcrypt setup "$2" --force -o "$1" --schema <(IFS=,; echo "{\"attributes\": [${*:3}]}")
}

attributes_of() {
  latcrypt inspect --json -p "$1" "$2" | jq -c .attributes
}

@test "a master key or a reader's moves a file from kpabe to kpabe-compact and back" {
  for key in org.key ana.key; do
    latcrypt reseal -k "$key" -p new.pub -o moved.lc memo.lc
    prints '{"urgent":false,"legal":true,"hr":false}' attributes_of new.pub moved.lc
    latcrypt decrypt -k ana2.key moved.lc | cmp - memo
  done
  fails 2 'a file for kpabe' latcrypt decrypt -k ana.key moved.lc
  for key in new.key ana2.key; do
    latcrypt reseal -k "$key" -p org.pub <moved.lc | latcrypt decrypt -k ana.key | cmp - memo
  done
}

@test "every size of payload survives, on one thread or several" {
  head -c 1200000 /dev/urandom >random
  for size in 0 1 65535 65536 65537 589824 1114112 1200000; do
    head -c "$size" random >plain
    latcrypt encrypt -p org.pub -A legal plain |
      latcrypt reseal -k ana.key -p new.pub --threads $((1 + size % 2 * 2)) | latcrypt decrypt -k ana2.key | cmp - plain
  done
}

@test "--in-place goes down folders, keeps mode, armor and compression, and leaves current files alone" {
  mkdir -p store/a/b
  seq 50000 >numbers
  latcrypt encrypt -p org.pub -A legal --compress -o store/a/small.lc numbers
  latcrypt encrypt -p org.pub -A legal --armor -o store/a/b/text memo
  cp memo.lc org.pub memo store
  chmod 640 store/memo.lc
  ln -s ../memo.lc store/link.lc
  latcrypt reseal -k org.key -p new.pub --in-place --threads 3 store 2>log
  prints 3 grep -c 'store/\(link.lc\|memo\|org.pub\): .*passed over' log
  prints 640 stat -c %a store/memo.lc
  prints '-----BEGIN LATCRYPT FILE-----' head -1 store/a/b/text
  latcrypt inspect store/a/small.lc | grep 'compression: zstd'
  latcrypt decrypt -k ana2.key store/a/small.lc | cmp - numbers
  latcrypt decrypt -k ana2.key store/a/b/text | cmp - memo
  latcrypt decrypt -k ana.key memo.lc | cmp - memo

  find store -type f -printf '%i %T@ %p\n' >before
  latcrypt reseal -q -k org.key -p new.pub --in-place store
  latcrypt reseal -q -k new.key -p new.pub --in-place -A legal store
  find store -type f -printf '%i %T@ %p\n' | cmp - before
}

@test "--output-dir keeps the paths below a folder, and copies what is current" {
  mkdir -p store/a
  cp memo.lc store/a
  latcrypt encrypt -p new.pub -A legal --armor -o store/fresh.lc memo
  for key in org.key .; do
    latcrypt reseal -k "$key" -p new.pub --output-dir store/out store
    prints $'store/out/a/memo.lc\nstore/out/fresh.lc' latcrypt list -k ana2.key store/out
    cmp store/fresh.lc store/out/fresh.lc
  done
  fails 2 "'store' is a folder" latcrypt reseal -k org.key -p new.pub store
  fails 2 'is the same file' latcrypt reseal -k org.key -p new.pub -o memo.lc memo.lc
}

@test "a revoked key loses a file once it is resealed, and a stale public key cannot let it in again" {
  latcrypt encrypt -p new.pub -A legal -o file.lc memo
  cp new.pub stale.pub
  latcrypt revoke -k new.key --holder bo
  latcrypt decrypt -k bo2.key file.lc | cmp - memo
  latcrypt reseal -k new.key -p new.pub --in-place file.lc
  fails 3 revoked latcrypt decrypt -k bo2.key file.lc
  latcrypt decrypt -k ana2.key file.lc | cmp - memo
  fails 2 'let in again*newest public key' latcrypt reseal -k ana2.key -p stale.pub --in-place file.lc
  latcrypt revoke -k new.key --holder ana
  latcrypt reseal -k new.key -p new.pub --in-place file.lc
  fails 3 revoked latcrypt decrypt -k ana2.key file.lc
}

@test "a master key's ledger refuses a stale public key, for which old files would pass as current" {
  latcrypt encrypt -p new.pub -A legal -o file.lc memo
  cp new.pub stale.pub
  latcrypt revoke -k new.key --holder bo
  fails 2 'stale.pub does not shut out' latcrypt reseal -q -k org.key -k new.key -p stale.pub --in-place file.lc
  latcrypt keygen -k org.key --holder cy --policy legal -o cy.key
  latcrypt revoke -k org.key --holder cy
  run -0 latcrypt reseal -q -k org.key -p org.pub -o same.lc <(latcrypt encrypt -p org.pub -A legal memo)
  [[ $output == *"only 'latcrypt rotate' does" ]]
  run -0 latcrypt reseal -k new.key -p new.pub --in-place file.lc
  [[ -z $output ]]
  rm new.ledger
  run -2 latcrypt reseal -k new.key -p stale.pub --in-place file.lc
  [[ $output == *'let in again'* ]]
}

@test "-A changes one attribute, and a file that no key opens is not passed off as done" {
  latcrypt reseal -k org.key -p org.pub -A legal=false -A hr --in-place memo.lc
  prints '{"hr":true,"legal":false,"urgent":false}' attributes_of org.pub memo.lc
  fails 3 policy latcrypt reseal -k ana.key -p org.pub -A urgent --in-place memo.lc
  fails 3 policy latcrypt reseal -k ana.key -p new.pub --in-place memo.lc
  latcrypt reseal -k ana.key -p new.pub --in-place --skip-denied memo.lc 2>&1 | grep 'skipped 1 of 1'
  fails 2 "no attribute 'legl'" latcrypt reseal -k org.key -p org.pub -A legl --in-place memo.lc
  fails 2 'takes --id for ibe keys' latcrypt reseal -k org.key -p org.pub --id ana --in-place memo.lc
}

@test "values cross a changed schema by name" {
  authority old kpabe '{"name": "team", "type": "enum", "values": ["hr", "legal"]}' \
    '{"name": "tags", "type": "set", "values": ["a", "b", "c"]}' '{"name": "level", "type": "number", "min": 0, "max": 9}' \
    '{"name": "day", "type": "date", "min": "2024-01-01", "max": "2024-12-31", "optional": true}'
  authority next kpabe-compact '{"name": "level", "type": "number", "min": -5, "max": 20, "step": 0.5}' \
    '{"name": "day", "type": "date", "min": "2020-01-01", "max": "2029-12-31", "optional": true}' \
    '{"name": "tags", "type": "tags"}' '{"name": "Team", "type": "text"}' \
    '{"name": "site", "type": "enum", "values": ["east", "west"], "default": "west"}'
  latcrypt encrypt -p old.pub -A team=legal -A tags=a -A tags=c -A level=7 -o file.lc memo
  latcrypt reseal -k old.key -p next.pub --in-place file.lc
  latcrypt keygen -k next.key -o exact.key \
    --policy 'team = legal and tags has a and tags has c and level = 7 and day is missing and site = west'
  latcrypt decrypt -k exact.key file.lc | cmp - memo
  latcrypt reseal -k next.key -p old.pub -o back.lc file.lc
  prints '{"team":"legal","tags":["a","c"],"level":"7"}' attributes_of old.pub back.lc
}

@test "a value that would need a guess is refused" {
  # refuses PATTERN OLD VALUE NEW
  refuses() {
    authority old kpabe "$2"
    authority next kpabe-compact "$4"
    latcrypt encrypt -p old.pub -A "$3" -o file.lc memo
    fails 2 "file.lc: *$1" latcrypt reseal -k old.key -p next.pub --in-place file.lc
  }
  teams='"name": "team", "type": "enum", "values": ["hr", "legal"]'
  numbers='"name": "n", "type": "number", "min": 0, "max": 9'
  refuses "has no value 'legal'" "{$teams}" team=legal '{"name": "team", "type": "enum", "values": ["hr", "law"], "default": "hr"}'
  refuses 'team is missing' "{$teams, \"optional\": true}" team= "{$teams, \"default\": \"hr\"}"
  refuses 'changed its type' "{$numbers}" n=1 '{"name": "n", "type": "bool"}'
  refuses 'outside the range' "{$numbers}" n=9 '{"name": "n", "type": "number", "min": 0, "max": 5}'
  refuses 'rounded down' "{$numbers, \"round\": \"down\"}" n=5.7 "{$numbers, \"step\": 0.1}"
  refuses 'n has no value' "{$teams}" team=hr "{$teams}, {$numbers}"
  refuses 'restricted by secret' "{\"name\": \"secret\", \"type\": \"bool\", \"restricted\": true}, {$teams, \"default\": \"hr\"}" secret "{$teams}"
  refuses 'does not restrict' '{"name": "secret", "type": "bool", "restricted": true}' secret '{"name": "secret", "type": "bool"}'
  refuses 'may have been renamed' '{"name": "secret", "type": "bool"}' secret '{"name": "private", "type": "bool"}'
  prints '{"private":true}' attributes_of next.pub <(latcrypt reseal -k old.key -p next.pub -A private file.lc)
  prints '{"private":false}' attributes_of next.pub <(latcrypt reseal -k old.key -p next.pub --drop secret file.lc)
}

@test "an appended attribute gets its default, and a key from before an extension names no later value" {
  team='{"name": "team", "type": "enum", "capacity": 4, "values": '
  authority one kpabe-compact "${team}[\"hr\"]}"
  latcrypt keygen -k one.key --all --policy 'team = hr or team != hr' -o early.key
  latcrypt encrypt -p one.pub -A team=hr -o old.lc memo
  cp one.pub stale.pub
  latcrypt setup kpabe-compact --extend one.key -o two \
    --schema <(echo "{\"attributes\": [${team}[\"hr\", \"law\"]}, {\"name\": \"draft\", \"type\": \"bool\"}]}")
  latcrypt keygen -k two.key --policy 'not draft' -o late.key
  fails 3 'added later' latcrypt decrypt -k late.key old.lc
  latcrypt reseal -k two.key -p two.pub old.lc | latcrypt decrypt -k late.key | cmp - memo
  latcrypt encrypt -p two.pub -A team=law -A draft -o late.lc memo
  fails 2 'later extension' latcrypt reseal -k two.key -p stale.pub late.lc
  fails 2 'later extension' latcrypt reseal -k early.key -p new.pub late.lc
}

@test "cpabe keeps its clauses under the same schema, and needs --policy under another" {
  latcrypt setup cpabe --attributes hr,legal -o one
  latcrypt setup cpabe --attributes hr,legal -o two
  latcrypt setup cpabe --attributes legal,hr -o swapped
  for name in one two swapped; do
    latcrypt keygen -k "$name.key" -A legal -o "$name-legal.key"
    latcrypt keygen -k "$name.key" -A hr -o "$name-hr.key"
  done
  latcrypt encrypt -p one.pub --policy 'legal and not hr' -o file.lc memo
  for key in one.key one-legal.key; do
    latcrypt reseal -k "$key" -p two.pub -o moved.lc file.lc
    latcrypt decrypt -k two-legal.key moved.lc | cmp - memo
    fails 3 policy latcrypt decrypt -k two-hr.key moved.lc
  done
  fails 2 'with --policy' latcrypt reseal -k one.key -p swapped.pub --in-place file.lc
  latcrypt reseal -k one.key -p swapped.pub --policy hr --in-place file.lc
  latcrypt reseal -k one.key -p swapped.pub --policy hr file.lc | cmp - file.lc
  latcrypt decrypt -k swapped-hr.key file.lc | cmp - memo
  fails 3 policy latcrypt decrypt -k swapped-legal.key file.lc
  fails 2 'a file for cpabe is wanted' latcrypt reseal -k org.key -p two.pub memo.lc
}

@test "ibe keeps its identities, unless --id names others" {
  latcrypt setup ibe -o one
  latcrypt setup ibe -o two
  latcrypt encrypt -p one.pub --id ana --id bo -o file.lc memo
  latcrypt reseal -k <(latcrypt keygen -k one.key --id bo) -p two.pub --in-place file.lc
  latcrypt decrypt -k <(latcrypt keygen -k two.key --id ana) file.lc | cmp - memo
  latcrypt reseal -k two.key -p two.pub --id cy --in-place file.lc
  prints '["cy"]' jq -c .identities <(latcrypt inspect --json file.lc)
}

@test "a re-encrypted file gets its hops back, and --checked-only never passes on a stranger's seed" {
  latcrypt setup pre-bv -o eve
  latcrypt setup pre-gsw -o flo
  latcrypt encrypt -p eve.pub -o sent.lc memo
  latcrypt reseal -k eve.key -p eve.pub sent.lc | cmp - sent.lc
  latcrypt reseal --checked-only -k eve.key -p eve.pub -o own.lc sent.lc
  run -1 cmp -s <(tail -c 16 own.lc) <(tail -c 16 sent.lc)
  fails 3 'for the key' latcrypt reseal --checked-only -k "$FROZEN/pre/flooded.key" -p eve.pub sent.lc
  latcrypt reseal -k eve.key -p flo.pub own.lc | latcrypt decrypt --checked-only -k flo.key | cmp - memo

  hopped=(-k "$FROZEN/pre/compact.key" -p "$FROZEN/pre/compact.pub" "$FROZEN/pre/compact.lc")
  fails 2 'it has been re-encrypted' latcrypt reseal --checked-only "${hopped[@]}"
  latcrypt reseal "${hopped[@]}" | latcrypt inspect | grep 'checkable: yes'
}

@test "every frozen ciphertext of these schemes is resealed" {
  latcrypt setup pre-bv -o owner
  # The key of the first file's delegator was not kept.
  for file in "$FROZEN"/pre{,-checked}/*.lc; do
    [[ $file != */compact-fresh.lc ]] || continue
    latcrypt reseal -q -k "$FROZEN/pre" -p owner.pub "$file" | latcrypt decrypt -k owner.key |
      cmp - <(latcrypt decrypt -q -k "$FROZEN/pre" "$file")
  done

  latcrypt setup ibe -o post
  for file in memo unicode; do
    latcrypt reseal -k "$FROZEN/ibe/master.key" -p post.pub -o moved.lc "$FROZEN/ibe/$file.lc"
    reader=$(latcrypt inspect --json "$FROZEN/ibe/$file.lc" | jq -r '.identities[-1]')
    prints "$MESSAGE" latcrypt decrypt -k <(latcrypt keygen -k post.key --id "$reader") moved.lc
  done

  # moves SCHEME FILE KEY PUB KEYGEN_FLAG... takes the file to a new authority that has the schema of PUB.
  moves() {
    rm -f next.*
    latcrypt setup "$1" -o next --schema <(latcrypt schema -p "$FROZEN/$4")
    latcrypt reseal -k "$FROZEN/$3" --passphrase-file <(echo frozen) -p next.pub -o moved.lc "$FROZEN/$2"
    prints "$MESSAGE" latcrypt decrypt -k <(latcrypt keygen -q -k next.key "${@:5}") moved.lc
  }
  moves cpabe cpabe/memo.lc cpabe/master.key cpabe/org.pub -A level=3
  moves cpabe cpabe/extended.lc cpabe/extended.key cpabe/extended.pub -A urgent -A team=audit
  moves kpabe-compact kpabe/whole.lc kpabe/user.key kpabe/org.pub --policy 'urgent and team = hr'
  moves kpabe-compact kpabe/evaluated.lc kpabe/master.key kpabe/org.pub --policy 'not urgent and team = legal'
  moves kpabe-compact kpabe/typed.lc kpabe/typed.key kpabe/typed.pub \
    --policy 'city = "Zürich" and tags has hr and temp = -3.5 and day = 2012-02-29 and month = 2012-04-01'

  latcrypt setup kpabe-compact --attributes a1,a6,a500,a1024 -o narrow
  latcrypt reseal -k "$FROZEN/kpabe/wide.key" -p narrow.pub -o moved.lc "$FROZEN/kpabe/wide.lc"
  prints "$MESSAGE" latcrypt decrypt -k <(latcrypt keygen -k narrow.key --policy '2 of (a1, a6, a500, a1024)') moved.lc
}
