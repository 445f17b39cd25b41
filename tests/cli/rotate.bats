#!/usr/bin/env bats
# rotate: a new authority, whose keys open what their predecessors did.

load helpers
load ledger

setup_file() {
  enter_fixtures
  make_firm
}

@test "every key that is not revoked gets a successor, and the old files stay" {
  latcrypt revoke -k org.key --holder ana
  before=$(cat org.* | cksum)
  latcrypt rotate -k org.key -o next --output-dir keys/
  prints "$before" cksum < <(cat org.*)
  prints bob.key ls -A keys
  prints $'700\n600\n600\n600' stat -c %a keys keys/bob.key next.key next.ledger
  prints '[0,[]]' shown next.pub '[.revision, .revoked]'
  prints '[[0,"bob","legal"]]' listed next 'map([.serial, .holder, .policy])'
  opens keys/bob.key next.pub -A legal
  fails 3 policy opens keys/bob.key next.pub -A hr
  fails 7 authority opens bob.key next.pub -A legal
}

@test "cpabe and ibe are rotated, and a changed default widens no key" {
  schema() { echo '{"attributes": [{"name": "hr", "type": "bool"}, {"name": "level", "type": "number", "min": 0, "max": 3, "step": 1, "default": '"$1"'}]}'; }
  latcrypt setup cpabe --schema <(schema 0) -o cp
  latcrypt keygen -k cp.key --holder ana -A hr -o /dev/null
  latcrypt rotate -k cp.key --schema <(schema 3) -o cp2 --output-dir cp-keys
  opens cp-keys/ana.key cp2.pub --policy 'hr and level = 0'

  latcrypt setup ibe --ledger id.ledger -o id
  latcrypt keygen -k id.key --id Ana@example.org -o /dev/null
  fails 2 'no schema' latcrypt rotate -k id.key --attributes hr -o id2 --output-dir id-keys
  fails 2 'cannot be reissued' latcrypt rotate -k id.key --scheme kpabe -o id2 --output-dir id-keys
  latcrypt rotate -k id.key -o id2 --output-dir id-keys
  opens id-keys/ana@example.org.key id2.pub --id ana@example.org
}

@test "kpabe moves to kpabe-compact with its grants, and a new restriction is denied" {
  echo '{"attributes": [{"name": "hr", "type": "bool"}, {"name": "pay", "type": "bool", "restricted": true}]}' >old.json
  jq '.attributes += [{name: "health", type: "bool", restricted: true}]' old.json >new.json
  latcrypt setup kpabe --schema old.json -o kp
  latcrypt keygen -k kp.key --holder clerk --policy hr -o /dev/null
  latcrypt keygen -k kp.key --holder boss --policy 'hr or not hr' --all --grant pay -o /dev/null
  latcrypt rotate -k kp.key --scheme kpabe-compact -o same --output-dir same
  prints "$(listed kp 'map(.policy)')" listed same 'map(.policy)'
  latcrypt rotate -k same.key --schema new.json -o next --output-dir keys
  opens keys/clerk.key next.pub -A hr -A pay=false -A health=false
  fails 3 policy opens keys/clerk.key next.pub -A hr -A pay -A health=false
  opens keys/boss.key next.pub -A pay -A health=false
  fails 3 policy opens keys/boss.key next.pub -A pay=false -A health
}

@test "holders' names give safe and distinct file names" {
  latcrypt setup ibe -o id
  holders=(../x bob Bob bob bob-2 Émile émile -rf .. id next "$(printf 'é%.0s' {1..128})")
  for holder in "${holders[@]}"; do latcrypt keygen -k id.key --holder="$holder" --id x -o /dev/null; done
  mkdir keys
  mv id.* keys
  run -0 latcrypt rotate -k keys/id.key -o keys/next --output-dir keys --force
  [[ $output == *'keys/___x.key succeeds the key with the serial 0, of ../x'* ]]
  for pair in bob:bob Bob-3:Bob bob-4:bob bob-2:bob-2 Émile:Émile émile-2:émile _rf:-rf __:.. id-2:id next-2:next; do
    prints "\"${pair#*:}\"" shown "keys/${pair%:*}.key" .holder
  done
  prints $((${#holders[@]} + 6)) wc -l < <(ls -A keys)
  prints '"master-key"' shown keys/id.key .kind
}

@test "without a ledger nothing is reissued, and an edited one is not passed over" {
  sed -i 2d org.ledger
  fails 4 'move it away' latcrypt rotate -k org.key -o next --output-dir keys
  rm org.ledger
  fails 1 missing latcrypt rotate -k org.key --ledger typo -o next
  run -0 latcrypt rotate -k org.key -o next
  [[ $output == *'no key was reissued'* ]]
  latcrypt keygen -k next.key --policy hr -o cy.key
}

@test "a refusal writes nothing, and not even --force replaces the old master key" {
  mkdir keys
  echo mine >keys/bob.key
  before=$(find . | sort)
  fails 2 "'ana' with the serial 0 cannot be reissued*hr" latcrypt rotate -k org.key --attributes legal -o next --output-dir new
  fails 2 'keys/bob.key: exists already' latcrypt rotate -k org.key -o next --output-dir keys
  fails 2 --output-dir latcrypt rotate -k org.key -o next
  fails 2 org.key latcrypt rotate -k org.key -o org --output-dir new --force
  prints "$before" sort < <(find .)
  latcrypt rotate -k org.key -o next --output-dir keys --force
  opens keys/bob.key next.pub -A legal
}
