#!/usr/bin/env bats
# Signatures, identity-based encryption and ciphertext-policy ABE.

load helpers

setup_file() {
  enter_fixtures
  echo 'Sign by Friday.' >memo
  cat >staff.json <<'JSON'
{"attributes": [
  {"name": "dept", "type": "enum", "values": ["legal", "hr", "it"], "capacity": 8},
  {"name": "level", "type": "number", "min": 0, "max": 9}]}
JSON
  latcrypt setup gpv -o me
  latcrypt setup ibe -o mail
  latcrypt setup cpabe --schema staff.json -o org
}

@test "verify tells a good signature from another key's and from a changed one" {
  latcrypt setup gpv -o other
  latcrypt sign -k me.key -o memo.sig memo
  latcrypt verify -p me.pub -s memo.sig memo
  latcrypt sign -k me.key -a <memo | sed 's/$/\r/' >mailed.sig
  latcrypt verify -p me.pub -s - memo <mailed.sig
  fails 3 'memo.sig: *signer' latcrypt verify -p other.pub -s memo.sig memo
  fails 4 'memo.sig: not a good signature of staff.json' latcrypt verify -p me.pub -s memo.sig staff.json
  fails 2 'a public key (gpv), but a signature' latcrypt verify -p me.pub -s me.pub memo
  fails 2 'a public key (ibe)' latcrypt verify -p mail.pub -s memo.sig memo
  fails 2 'a master key (ibe)' latcrypt sign -k mail.key -o x.sig memo
  fails 2 gpv latcrypt encrypt -p me.pub -o x.lc memo
  flip memo.sig -100
  fails 4 memo.sig latcrypt verify -p me.pub -s memo.sig memo
}

@test "sign takes more files than it signs at a time, and goes on past a missing one" {
  mkdir in
  for i in $(seq 260); do echo "$i" >"in/$i"; done
  fails 1 missing latcrypt sign -k me.key --output-dir out missing in/*
  for i in 1 99 260; do latcrypt verify -p me.pub -s "out/$i.sig" "in/$i"; done
  prints 260 bash -c 'sha256sum out/* | cut -c 1-64 | sort -u | wc -l'
}

@test "sign refuses a file that has the shape of a batch's statement, and goes on with the others" {
  printf 'latcrypt pubsub batch\n%032d' 0 >statement
  fails 2 'statement: *would endorse a batch*add a byte' latcrypt sign -k me.key -o x.sig statement
  [[ ! -e x.sig ]]
  fails 2 'would endorse a batch' latcrypt sign -k me.key --output-dir out statement memo
  prints memo.sig ls out
  echo >>statement
  latcrypt sign -k me.key statement | latcrypt verify -p me.pub -s - statement
}

@test "a file for identities opens with keys that are made later" {
  latcrypt encrypt -p mail.pub --id 'Ana@Example.org ' --id bo@example.org -o memo.lc memo
  for name in ana bo cy; do latcrypt keygen -k mail.key --id "$name@example.org" -o "$name.key"; done
  latcrypt decrypt -k ana.key memo.lc | cmp - memo
  latcrypt decrypt -k bo.key memo.lc | cmp - memo
  fails 3 "not for 'cy@example.org'" latcrypt decrypt -k cy.key memo.lc
  fails 2 --id latcrypt encrypt -p mail.pub -o x.lc memo
  fails 2 --id latcrypt keygen -k mail.key --id a --id b -o x.key
  prints 'ana@example.org bo@example.org' bash -c "latcrypt inspect --json memo.lc | jq -r '.identities | join(\" \")'"
}

@test "a policy's cover is shown, and decides who reads" {
  policy='dept in (legal, hr) and level >= 3'
  latcrypt encrypt -p org.pub --policy "$policy" -o memo.lc memo
  latcrypt policy -p org.pub --json "$policy" >cost.json
  prints 3 jq .clauses cost.json
  overhead=$(($(wc -c <memo.lc) - $(jq .ciphertext_bytes cost.json)))
  ((overhead > 0 && overhead < 2000))
  latcrypt inspect -p org.pub memo.lc | grep 'dept in (legal, hr) and level between 4 and 7'

  latcrypt keygen -k org.key -A dept=hr -A level=9 -o ana.key
  latcrypt keygen -k org.key -A dept=hr -A level=2 -o bo.key
  latcrypt decrypt -k ana.key memo.lc | cmp - memo
  fails 3 'do not satisfy' latcrypt decrypt -k bo.key memo.lc
  fails 2 level latcrypt keygen -k org.key -A dept=hr -o cy.key
}

@test "after --extend, old keys open new files and new keys old ones" {
  latcrypt keygen -k org.key -A dept=hr -A level=1 -o old.key
  latcrypt encrypt -p org.pub --policy 'dept != it' -o old.lc memo
  sed 's/"it"/"it", "sales"/' staff.json >more.json
  latcrypt setup cpabe --extend org.key --schema more.json -o org2
  latcrypt keygen -k org2.key -A dept=sales -A level=1 -o new.key
  latcrypt decrypt -k new.key old.lc | cmp - memo
  latcrypt encrypt -p org2.pub --policy 'dept in (hr, sales)' memo | latcrypt decrypt -k old.key | cmp - memo
}

@test "CP-ABE works at 128 bits, and refuses past its limits" {
  latcrypt setup cpabe --attributes "$(seq -s, -f 'a%g' 128)" -o wide
  latcrypt keygen -k wide.key -A a3 -A a128 -o ana.key
  latcrypt encrypt -p wide.pub --policy '(a1 or a2 or a3 or a4 or a5) and a128' memo |
    latcrypt decrypt -k ana.key | cmp - memo
  many="8 of ($(seq -s, -f 'a%g' 32))"
  fails 2 'over 256 clauses' latcrypt encrypt -p wide.pub --policy "$many" -o x.lc memo
  [[ ! -e x.lc ]]
  latcrypt policy -p wide.pub "$many" | grep 'within_limit: no'
  fails 2 '1025 attribute bits' latcrypt setup cpabe --attributes "$(seq -s, -f 'a%g' 1025)" -o wider
}

@test "inspect describes every kind of file" {
  latcrypt sign -k me.key -o memo.sig memo
  latcrypt keygen -k mail.key --id ana -o id.key
  latcrypt keygen -k org.key -A dept=hr -A level=4 -o staff.key
  for file in {me,mail,org}.{pub,key} memo.sig id.key staff.key; do
    latcrypt inspect --json "$file" | jq -e '.kind and .scheme and .fingerprint and .params.security_bits >= 128'
  done
  latcrypt inspect staff.key | grep 'level: 4'
}

# An earlier build wrote these files, and every later one must open them. Never replace one.
@test "the frozen files open on each back end, and an identity's key file keeps its bytes" {
  cd "$ROOT/tests/frozen"
  message='Frozen for every later release.'
  for flags in --backend=reference --threads=1 --threads=3; do
    latcrypt keygen "$flags" -k ibe/master.key --id ana@example.org | cmp - ibe/user.key
    prints "$message" latcrypt decrypt "$flags" -k ibe/user.key ibe/memo.lc
    latcrypt encrypt "$flags" -p ibe/org.pub --id ana@example.org <<<new | latcrypt decrypt -k ibe/user.key

    latcrypt verify "$flags" -p gpv/me.pub -s gpv/memo.sig <<<"$message"
    latcrypt sign "$flags" -k gpv/me.key gpv/me.pub | latcrypt verify -p gpv/me.pub -s - gpv/me.pub

    prints "$message" latcrypt decrypt "$flags" -k cpabe/user.key cpabe/memo.lc
    prints "$message" latcrypt decrypt -k <(latcrypt keygen "$flags" -k cpabe/master.key -A level=0) cpabe/memo.lc
    latcrypt encrypt "$flags" -p cpabe/org.pub --policy 'level > 1' <<<new | latcrypt decrypt -k cpabe/user.key
  done
}

@test "the three suites of bench check their results" {
  latcrypt bench gpv ibe cpabe --runs 1 --json >results.json
  prints 21 jq '[.results[] | select(.checked)] | length' results.json
}

@test "an identity with an invisible or unassigned character is refused" {
  fails 2 'U+200B' latcrypt encrypt -p mail.pub --id $'ana@example.org\xe2\x80\x8b' -o x.lc memo
  fails 2 'U+0378' latcrypt keygen -k mail.key --id $'ana\xcd\xb8' -o x.key
}
