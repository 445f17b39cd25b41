#!/usr/bin/env bats
# The ledger, and the verbs that keep it: keygen, keys, revoke and setup --extend.

load helpers
load ledger

setup_file() {
  enter_fixtures
  make_firm
}

@test "keys and inspect show who holds what" {
  latcrypt keygen -k org.key --policy hr -o nobody.key
  latcrypt keygen -k org.key --holder $' Zoe\xcc\x88 "Z" ' --policy hr -o zoe.key
  prints '[[0,"ana","legal or hr",false],[1,"bob","legal",false],[2,null,"hr",false],[3,"Zoë \"Z\"","hr",false]]' \
    listed org 'map([.serial, .holder, .policy, .revoked])'
  prints "$(listed org '.[3] | [.holder, .serial, .issued]')" shown zoe.key '[.holder, .serial, .issued]'
  prints true listed org 'now - (.[3].issued | fromdate) | fabs < 600'
  latcrypt keys -k org.key --holder bob | tail -n +2 | tr -s ' ' | grep -x '1 bob 20.*Z active legal'
  for name in '' $'a\nb' $'a\xff' $'a\xe2\x80\x8bb' "$(printf %0257d 0)"; do
    fails 2 "holder's name" latcrypt keygen -k org.key --holder "$name" --policy hr -o refused.key
  done
  fails 2 'master key' latcrypt keys -k ana.key
  fails 2 'org.ledger' latcrypt keygen -k org.key --policy hr -o org.ledger --force
  fails 2 'org.ledger' latcrypt keys -k org.key -o org.ledger
  cp org.pub before.pub
  fails 2 'same file as the input' latcrypt keygen -k org.key --policy hr -o org.pub --force
  fails 2 'same file as the input' latcrypt keys -k org.key -o org.pub
  fails 2 'same file as the input' latcrypt rotate -k org.key -p before.pub -o before --output-dir keys --force
  cmp org.pub before.pub
  prints 4 listed org length
}

@test "a revoked holder opens no new file, and nobody else's key changes" {
  latcrypt keygen -k org.key --holder bob --policy hr -o bob2.key
  latcrypt keygen -k org.key --holder Bob --policy hr -o twin.key
  cp org.pub stale.pub
  run -0 latcrypt revoke -k org.key --holder bob
  [[ $output == *"'Bob' counts as another holder"* ]]
  prints '[1,[1,2]]' shown org.pub '[.revision, .revoked]'
  for key in bob bob2; do fails 3 revoked opens "$key.key" org.pub -A legal -A hr; done
  for key in ana twin; do opens "$key.key" org.pub -A hr; done
  prints old latcrypt decrypt -k bob.key old.lc

  latcrypt keygen -k org.key --holder bob --policy legal -o back.key
  opens back.key org.pub -A legal
  latcrypt revoke -k org.key --serial 1 -p stale.pub
  cmp stale.pub org.pub
}

@test "revoke takes all that it is given or nothing, and keeps the public key's form" {
  fails 2 "no key of 'Ana', but one of 'ana'*latcrypt keys" latcrypt revoke -k org.key --holder bob --holder Ana
  fails 2 'serial 2' latcrypt revoke -k org.key --serial 0 --serial 2
  fails 2 --serial latcrypt revoke -k org.key --serial 1x
  fails 2 '--holder or --serial' latcrypt revoke -k org.key
  latcrypt setup kpabe-compact --attributes hr -a -o other
  fails 7 other.pub latcrypt revoke -k org.key --serial 0 -p other.pub
  mv org.pub moved.pub
  fails 1 'org.pub*-p' latcrypt revoke -k org.key --serial 0
  prints false listed org 'any(.revoked)'

  latcrypt keygen -k other.key --policy hr -o x.key
  chmod 640 other.pub
  latcrypt revoke -k other.key --serial 0
  latcrypt revoke -k other.key --serial 0
  grep -q BEGIN other.pub
  prints '640 1' echo "$(stat -c %a other.pub) $(shown other.pub .revision)"
}

@test "the other schemes keep a ledger only once they are asked to, and warn that revoking is not enough" {
  latcrypt setup kpabe --attributes hr -o kp
  latcrypt setup cpabe --attributes hr -o cp
  latcrypt setup ibe -o id
  for case in 'kp --policy hr' 'cp -A hr' 'id --id HR'; do
    read -r name flag value <<<"$case"
    latcrypt keygen -k "$name.key" "$flag" "$value" -o plain.key --force
    prints false shown plain.key 'has("serial") or has("issued")'
    run -2 latcrypt keygen -k "$name.key" "$flag" $'\x01' --holder ana -o refused.key
    [[ ! -e $name.ledger ]]
    latcrypt keygen -k "$name.key" "$flag" "$value" --holder ana -o /dev/null
    latcrypt keygen -k "$name.key" "$flag" "$value" -o /dev/null
    run -0 latcrypt revoke -k "$name.key" --holder ana
    [[ $output == *"warning: "*"only 'latcrypt rotate'"* ]]
    prints '[["ana","hr",true],[null,"hr",false]]' listed "$name" 'map([.holder, .policy, .revoked])'
  done
  latcrypt setup ibe -o id --force
  [[ ! -e id.ledger ]]
  echo '2024/01/01 Rent' >id.ledger
  run -0 latcrypt keygen -k id.key --id hr -o /dev/null
  [[ $output == *'not recorded'* ]]
}

@test "a missing, edited or foreign ledger names the way out" {
  mv org.ledger kept
  fails 1 'org.ledger*missing*--ledger*rotate' latcrypt keygen -k org.key --holder cy --policy hr -o cy.key
  fails 2 --ledger latcrypt keygen -k <(cat org.key) --policy hr -o cy.key
  latcrypt keys -k <(cat org.key) --ledger kept | grep bob
  # shellcheck disable=SC2016
  for edit in '2s/ana/eve/' 2d '2{h;d};3G' 2p '$s/legal/hr/' 1d; do
    sed "$edit" kept >org.ledger
    fails 4 'org.ledger: damaged: line *restore*rotate' latcrypt keygen -k org.key --policy hr -o cy.key
  done
  : >org.ledger
  fails 4 empty latcrypt revoke -k org.key --holder bob
  iconv -t UTF-16 kept >org.ledger
  fails 4 UTF-16 latcrypt keys -k org.key
  latcrypt setup kpabe-compact --attributes hr -o other
  fails 7 'another authority' latcrypt keys -k org.key --ledger other.ledger
  [[ ! -e cy.key ]]
}

@test "line ends do no harm, and a torn line costs a serial" {
  { printf '\xEF\xBB\xBF' && sed 's/$/\r\n/' org.ledger | head -c -3; } >saved
  mv saved org.ledger
  latcrypt keygen -k org.key --holder cy --policy hr -o cy.key
  prints '[0,1,2]' listed org 'map(.serial)'
  truncate -s -20 org.ledger
  run -0 latcrypt keygen -k org.key --holder di --policy hr -o di.key
  [[ $output == *'warning: '*unfinished* ]]
  latcrypt revoke -k org.key --serial 2
  prints '[0,1,3]' listed org 'map(.serial)'
  fails 3 revoked opens cy.key org.pub -A hr
}

@test "a ledger from a backup undoes no revocation, and neither does an old public key" {
  cp org.ledger backup
  cp org.pub old.pub
  latcrypt keygen -k org.key --holder cy --policy hr -o cy.key
  latcrypt revoke -k org.key --holder cy --holder bob
  cp backup org.ledger
  latcrypt rotate -q -k org.key -o next --output-dir keys
  prints ana.key ls keys
  run -0 latcrypt keygen -k org.key --holder di --policy hr -o di.key
  [[ $output == *'warning: '*backup*rotate* ]]
  prints 3 shown di.key .serial

  cp backup org.ledger
  latcrypt revoke -k org.key --holder ana
  prints '[2,[0,1,2]]' shown org.pub '[.revision, .revoked]'
  cp old.pub org.pub
  run -0 latcrypt keys -k org.key
  [[ $output == *'warning: org.pub does not shut out'* ]]
  latcrypt revoke -k org.key --holder ana
  prints '[2,[0,1,2]]' shown org.pub '[.revision, .revoked]'
}

@test "a master key and ledger from a backup do not take back an extension" {
  cp org.key backup.key
  cp org.ledger backup.ledger
  local extension=(--attributes 'hr,legal,urgent' --force)
  latcrypt setup kpabe-compact --extend org.key -o org "${extension[@]}"
  cp org.pub extended.pub
  fails 2 'backup.key: is retired*repeat that setup --extend' latcrypt revoke -k backup.key -p org.pub --holder bob
  cmp org.pub extended.pub
  latcrypt setup kpabe-compact --extend backup.key -o backup "${extension[@]}"
  latcrypt revoke -k backup.key -p org.pub --holder bob
  opens ana.key org.pub -A legal -A urgent
  fails 3 revoked latcrypt decrypt -k bob.key new.lc
}

@test "an extension keeps the revocations and the ledger, and retires its master key" {
  latcrypt revoke -k org.key --holder bob
  latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,audit -o org2
  fails 3 revoked opens bob.key org2.pub -A legal
  opens ana.key org2.pub -A legal -A audit
  fails 2 'org.key: is retired' latcrypt keygen -k org.key --policy hr -o cy.key
  fails 2 'org.key: is retired' latcrypt keygen -k org.key --ledger org2.ledger --policy hr -o cy.key
  fails 2 'closed*org2.ledger' latcrypt keygen -k org2.key --ledger org.ledger --policy hr -o cy.key
  fails 2 'already extended' latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,sales -o org3
  fails 2 'closed' latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,audit -o org3
  latcrypt keygen -k org2.key --holder cy --policy audit -o cy.key
  latcrypt revoke -k org2.key --holder cy

  latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,audit -o org2 --force
  prints '[1,2]' shown org2.pub .revoked
  prints '["ana","bob","cy"]' listed org2 'map(.holder)'
}

@test "an extension in place keeps the passphrase" {
  echo secret >phrase
  cp org.key copy.key
  latcrypt setup kpabe-compact --extend org.key --attributes hr,legal --new-passphrase-file phrase -o org
  latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,audit --passphrase-file phrase -o org
  prints '[true,3]' shown org.key '[.protected, .attribute_bits]'
  prints 3 shown org.pub .attribute_bits
  fails 2 retired latcrypt revoke -k copy.key --ledger org.ledger -p org.pub --serial 0
}

@test "an extension restricts an attribute only before the first key" {
  latcrypt schema -p org.pub | jq '.attributes += [{name: "secret", type: "bool", restricted: true}]' >appended.json
  latcrypt schema -p org.pub | jq '.attributes[0].restricted = true' >changed.json
  fails 2 'secret restricted*rotate' latcrypt setup kpabe-compact --extend org.key --schema appended.json -o org
  fails 2 'hr restricted*rotate' latcrypt setup kpabe-compact --extend org.key --schema changed.json -o org
  latcrypt setup kpabe --attributes hr,legal -o kp
  fails 2 'hr restricted*rotate' latcrypt setup kpabe --extend kp.key --schema changed.json -o kp2

  latcrypt setup kpabe-compact --attributes hr,legal -o org --force
  latcrypt setup kpabe-compact --extend org.key --schema appended.json -o org
  latcrypt keygen -k org.key --policy hr -o cy.key
  prints '["hr and (not secret)"]' listed org 'map(.policy)'
}

@test "the frozen ledgers are read, and written to" {
  frozen=$ROOT/tests/frozen
  cp "$frozen"/ledger/* .
  chmod u+w ./*
  prints '[[0,"Zoë","legal or hr",false],[1,"bob","legal",true],[3,null,"audit",false]]' \
    listed org 'map([.serial, .holder, .policy, .revoked])'
  fails 2 retired latcrypt keygen -k retired.key --policy hr -o cy.key
  latcrypt revoke -k org.key --holder Zoë
  prints '[2,[0,1]]' shown org.pub '[.revision, .revoked]'
  prints '["Zoë",0]' shown ibe-user.key '[.holder, .serial]'
  latcrypt keys -k "$frozen/ibe/master.key" --ledger ibe.ledger | grep 'Zoë .* ana@example.org$'
  latcrypt keys -k "$frozen/cpabe/extended.key" --ledger cpabe.ledger | grep 'ana .* urgent, team=audit$'
}
