#!/usr/bin/env bats
# Signatures inside files. tests/reader/test_signed.py has the readers who cheat.

load helpers

MEMO='Sign by Friday.'

setup_file() {
  enter_fixtures
  echo "$MEMO" >memo
  latcrypt setup gpv -o ana
  latcrypt setup gpv -o eve
  cat >schema.json <<'END'
{"attributes": [{"name": "dept", "type": "enum", "values": ["hr", "legal"], "capacity": 4}, {"name": "urgent", "type": "bool"}]}
END
  latcrypt setup kpabe-compact --schema schema.json -o org
  latcrypt keygen -k org.key --holder bo --policy 'not dept = hr' -o bo.key
  latcrypt encrypt -p org.pub -A dept=legal --sign ana.key -o memo.lc memo
  latcrypt encrypt -p org.pub -A dept=legal -o unsigned.lc memo
  printf 'memo,dept,urgent\nlease,legal,yes\nparty,hr,no\n' >memos.csv
  latcrypt encrypt -p org.pub --records memos.csv --sign ana.key -o memos.lc
  mkdir docs && cp memo docs/lease && echo ana >docs/staff
  printf 'path,dept\nlease,legal\nstaff,hr\n' >labels.csv
  latcrypt encrypt -p org.pub --tree docs --labels labels.csv --sign ana.key -o docs.lc
}

from_ana() {
  latcrypt decrypt --from ana.pub "$@"
}

@test "--from takes only what one of its keys signed" {
  prints "$MEMO" from_ana -k bo.key memo.lc
  prints "$MEMO" latcrypt decrypt -k bo.key -k org.key --from eve.pub --from ana.pub memo.lc
  fails 4 'memo.lc: it names the key * as its signer' latcrypt decrypt -k bo.key --from eve.pub memo.lc
  fails 4 'unsigned.lc: it is not signed' from_ana -k bo.key unsigned.lc
  latcrypt encrypt -p org.pub -A dept=hr -o pay.lc memo
  fails 3 pay.lc from_ana -k bo.key pay.lc
}

@test "a signed file has format 2, opens without --from, and names its signer only to a reader" {
  local signer
  signer=$(latcrypt inspect --json ana.pub | jq -r .fingerprint)
  prints "$MEMO" latcrypt decrypt -k bo.key memo.lc
  latcrypt decrypt -v -k bo.key memo.lc 2>&1 | grep "$signer.*not checked"
  from_ana -v -k bo.key memo.lc 2>&1 | grep "signed by the key $signer"
  run ! grep -aq "$signer" memo.lc
  latcrypt inspect --json memo.lc | jq -e '.format == 2 and .signed'
  prints $'{"format":2\n{"format":2\n{"format":1' grep -ahom 1 '^{"format":.' memo.lc memos.lc unsigned.lc
}

@test "keys of the wrong kind are refused, and so is ipfe" {
  fails 2 'a secret key (gpv) is wanted' latcrypt encrypt -p org.pub -A dept=hr --sign bo.key memo
  fails 2 ana.pub latcrypt encrypt -p org.pub -A dept=hr --sign ana.pub memo
  fails 2 'a public key (gpv) is wanted' latcrypt decrypt -k bo.key --from org.pub memo.lc
  local lab=$ROOT/tests/frozen/ipfe
  fails 2 'cannot be signed' latcrypt encrypt -p "$lab/lab.pub" --sign ana.key <<<1,2
  fails 4 'not signed' from_ana -k "$lab/vectors.key" "$lab/rows.lc"
}

@test "every length around a block and a segment comes back, on one thread or two" {
  head -c 16777217 /dev/urandom >long
  for size in 0 262143 262144 16777215 16777216 16777217; do
    head -c "$size" long >plain
    latcrypt encrypt --threads $((size % 2 + 1)) -p org.pub -A dept=legal --sign ana.key -o plain.lc plain
    from_ana --threads $((2 - size % 2)) -k bo.key plain.lc | cmp - plain
    latcrypt decrypt -k bo.key plain.lc | cmp - plain
  done
  latcrypt encrypt -p org.pub -A dept=legal --sign ana.key --compress -a memo | from_ana -k bo.key | cmp - memo
}

@test "signing and checking stream in constant memory" {
  sanitized && skip
  head -c 200M /dev/zero | (ulimit -d 100000 && latcrypt encrypt --threads 2 -p org.pub -A dept=legal --sign ana.key) |
    (ulimit -d 100000 && from_ana --threads 2 -k bo.key) | cmp - <(head -c 200M /dev/zero)
}

@test "a protected signing key opens with --passphrase-file" {
  echo sesame >words
  latcrypt setup gpv --new-passphrase-file words -o cy
  latcrypt encrypt -p org.pub -A dept=legal --sign cy.key --passphrase-file words memo |
    latcrypt decrypt -k bo.key --from cy.pub | cmp - memo
}

@test "the frozen signed files open under --from" {
  cd "$ROOT/tests/frozen"
  for pair in kpabe:kpabe/user kpabe-compact:signed/user cpabe:cpabe/user ibe:ibe/user pre-bv:pre/compact; do
    prints 'Frozen for every later release.' latcrypt decrypt -k "${pair#*:}.key" --from gpv/me.pub "signed/${pair%:*}.lc"
  done
  latcrypt decrypt -k signed/user.key --from gpv/me.pub signed/table.lc | grep ^lease,
  prints 'Frozen for every later release.' tar -xOf <(latcrypt decrypt -k signed/user.key --from gpv/me.pub signed/tree.lc)
}

@test "a signature survives eval and a hop, which -v reports" {
  latcrypt eval -p org.pub --policy 'not dept = hr' memo.lc | from_ana -k bo.key | cmp - memo
  for party in cy di; do latcrypt setup pre-gsw -o $party; done
  latcrypt keygen -q -k cy.key --to di.pub -o cy-di.rekey
  latcrypt encrypt -p cy.pub --sign ana.key -o cy.lc memo
  latcrypt reencrypt -k cy-di.rekey -o di.lc cy.lc
  prints "$MEMO" from_ana -k di.key di.lc
  from_ana -v -k di.key di.lc 2>&1 | grep "first owner, $(latcrypt inspect --json cy.pub | jq -r .fingerprint)"
  latcrypt reseal -k cy.key -p cy.pub --checked-only cy.lc | from_ana -k cy.key | cmp - memo
  fails 2 'would void its signature' latcrypt reseal -k cy.key -p di.pub cy.lc
}

@test "a signature survives a reseal after a revocation, an extension and a rotation" {
  latcrypt keygen -k org.key --holder gone --policy urgent -o gone.key
  latcrypt revoke -k org.key --holder gone
  jq '.attributes[0].values += ["audit"] | .attributes += [{"name": "open", "type": "bool"}]' schema.json >more.json
  latcrypt setup kpabe-compact --extend org.key --schema more.json -o org
  latcrypt keygen -k org.key --holder cy --policy 'dept = legal and not open' -o cy.key
  latcrypt reseal -k org.key -p org.pub -o new.lc memo.lc
  run ! cmp -s memo.lc new.lc
  for key in bo cy; do prints "$MEMO" from_ana -k $key.key new.lc; done
  fails 2 'would void' latcrypt reseal -k org.key -p org.pub -A open memo.lc
  latcrypt encrypt -p org.pub -A dept=audit -A open --sign ana.key memo | from_ana -k bo.key | cmp - memo

  jq '.attributes |= reverse | .attributes[2].values |= reverse' more.json >turned.json
  latcrypt setup kpabe --schema turned.json -o next
  latcrypt keygen -k next.key --policy 'dept = legal' -o di.key
  latcrypt reseal -k org.key -p next.pub -o next.lc new.lc
  prints "$MEMO" from_ana -k di.key next.lc
  from_ana -v -k di.key next.lc 2>&1 | grep "first authority, $(latcrypt inspect --json org.pub | jq -r .authority)"
}

@test "cpabe and ibe keep a signature under a new authority, but not for other readers" {
  local frozen=$ROOT/tests/frozen
  latcrypt setup ibe -o post
  latcrypt keygen -k post.key --id ana@example.org -o post-ana.key
  local reseal=(latcrypt reseal -k "$frozen/ibe/user.key" -p post.pub "$frozen/signed/ibe.lc")
  "${reseal[@]}" | latcrypt decrypt -k post-ana.key --from "$frozen/gpv/me.pub"
  fails 2 'would void' "${reseal[@]}" --id eve@example.org

  latcrypt schema -p "$frozen/cpabe/org.pub" | latcrypt setup cpabe --schema - -o ward
  latcrypt keygen -k ward.key -A level=3 -o nurse.key
  reseal=(latcrypt reseal -k "$frozen/cpabe/user.key" -p ward.pub "$frozen/signed/cpabe.lc")
  "${reseal[@]}" | latcrypt decrypt -k nurse.key --from "$frozen/gpv/me.pub"
  fails 2 'would void' "${reseal[@]}" --policy 'level > 1'
}

@test "a reseal that would void a signature needs --sign or --drop-signature" {
  latcrypt encrypt -p org.pub -A dept=legal --sign ana.key --compress -o memo.lc memo
  local reseal=(latcrypt reseal -k org.key -p org.pub -A urgent)
  fails 2 'would void its signature*--sign*--drop-signature' "${reseal[@]}" memo.lc
  "${reseal[@]}" --drop-signature -o dropped.lc memo.lc
  prints "$MEMO" latcrypt decrypt -k bo.key dropped.lc
  fails 4 'not signed' from_ana -k bo.key dropped.lc
  "${reseal[@]}" --sign eve.key --from ana.pub -o again.lc memo.lc
  prints "$MEMO" latcrypt decrypt -k bo.key --from eve.pub again.lc
  fails 4 'not signed' "${reseal[@]}" --sign eve.key --from ana.pub unsigned.lc
  fails 4 'as its signer' "${reseal[@]}" --sign ana.key --from ana.pub again.lc
  "${reseal[@]}" --sign eve.key --from ana.pub --in-place again.lc
  fails 2 -- "${reseal[@]}" --sign eve.key --drop-signature memo.lc
  fails 2 --from "${reseal[@]}" --from ana.pub memo.lc
}

@test "reseal signs, or unsigns, a file that is otherwise current" {
  latcrypt reseal -k org.key -p org.pub --sign ana.key --in-place unsigned.lc
  prints "$MEMO" from_ana -k bo.key unsigned.lc
  latcrypt reseal -k org.key -p org.pub --drop-signature --in-place memo.lc
  fails 4 'not signed' from_ana -k bo.key memo.lc
}

@test "a signed table opens under --from, also after a cut" {
  local rows=$'memo,dept,urgent\nlease,legal,yes'
  prints "$rows" from_ana -k bo.key memos.lc
  prints "$rows" latcrypt decrypt -k bo.key memos.lc
  latcrypt eval -p org.pub --policy 'not dept = hr' -o part.lc memos.lc
  prints "$rows" from_ana -k bo.key part.lc
  latcrypt encrypt -p org.pub --records memos.csv -o plain.lc
  # Each of these takes another way to the table's reader.
  for flags in '' '-k bo.key' '--where urgent'; do
    # shellcheck disable=SC2086
    fails 4 'as its signer' latcrypt decrypt -k bo.key $flags --from eve.pub memos.lc
    # shellcheck disable=SC2086
    fails 4 'not signed' from_ana -k bo.key $flags plain.lc
  done
}

@test "a signed folder is listed, streamed and restored under --from, also after a cut" {
  latcrypt eval -p org.pub --policy 'not dept = hr' -o part.lc docs.lc
  for file in docs part; do
    prints lease latcrypt list -k bo.key --from ana.pub $file.lc
    from_ana -k bo.key $file.lc | tar -xO | cmp - memo
    from_ana -k bo.key --only lease $file.lc | tar -xO | cmp - memo
    latcrypt decrypt -k bo.key --from <(cat ana.pub) --output-dir $file.out <$file.lc
    prints "$MEMO" cat $file.out/*
  done
  from_ana -v -k bo.key docs.lc 2>&1 >/dev/null | grep "signed by the key $(latcrypt inspect --json ana.pub | jq -r .fingerprint)"
}

@test "a reseal of a signed table or folder needs --sign or --drop-signature" {
  latcrypt keygen -k org.key --holder gone --policy urgent -o gone.key
  latcrypt revoke -k org.key --holder gone
  local reseal=(latcrypt reseal -k org.key -p org.pub)
  for file in memos.lc docs.lc; do
    from_ana -k bo.key $file >content
    fails 2 'would void its signature*--sign*--drop-signature' "${reseal[@]}" $file
    "${reseal[@]}" --from ana.pub --sign eve.key -o again.lc $file
    latcrypt decrypt -k bo.key --from eve.pub again.lc | cmp - content
    fails 4 'as its signer' "${reseal[@]}" --from ana.pub --sign ana.key again.lc
    "${reseal[@]}" --drop-signature -o dropped.lc again.lc
    latcrypt decrypt -k bo.key dropped.lc | cmp - content
    fails 4 'not signed' from_ana -k bo.key dropped.lc
    fails 4 'not signed' "${reseal[@]}" --from ana.pub --sign eve.key dropped.lc
    "${reseal[@]}" --sign ana.key --in-place dropped.lc
    from_ana -k bo.key dropped.lc | cmp - content
  done
}

@test "no way into a folder passes over --from" {
  latcrypt encrypt -p org.pub --tree docs --labels labels.csv -o plain.lc
  local way words
  for way in list decrypt 'decrypt -k bo.key' 'decrypt --only lease' 'decrypt --partial' 'decrypt --output-dir out'; do
    read -ra words <<<"$way"
    fails 4 'as its signer' latcrypt "${words[@]}" -k bo.key --from eve.pub docs.lc
    fails 4 'not signed' latcrypt "${words[@]}" -k bo.key --from ana.pub plain.lc
    fails 4 'not signed' latcrypt "${words[@]}" -k bo.key --from ana.pub <plain.lc
  done
  [[ ! -e out/lease ]]
}

@test "list --from prints only the files that were signed, and checks them to their end" {
  mkdir store
  cp memo.lc store/good.lc
  latcrypt encrypt -p org.pub -A dept=hr -o store/others.lc memo
  prints store/good.lc latcrypt list -k bo.key --from ana.pub store
  cp memo.lc store/changed.lc
  flip store/changed.lc -1
  cp unsigned.lc store
  run -4 --separate-stderr latcrypt list -k bo.key --from ana.pub store
  [[ $output == store/good.lc ]]
  prints - latcrypt list -k bo.key --from ana.pub <memo.lc
  fails 4 'not signed' latcrypt list -k bo.key --from ana.pub <unsigned.lc
  mkdir sealed && cp memos.lc docs.lc sealed
  prints $'sealed/docs.lc\nsealed/memos.lc' latcrypt list -k bo.key --from ana.pub sealed
  latcrypt list -k bo.key --from ana.pub --json memo.lc memos.lc | jq -e 'map(.path) == ["memo.lc", "memos.lc"]'
  fails 4 'as its signer' latcrypt list -k bo.key --from eve.pub memos.lc
}

@test "verify checks many files against several keys" {
  echo one >one && echo two >two && mkdir sigs
  latcrypt sign -k ana.key -o one.sig one
  latcrypt sign -k eve.key -o two.sig two
  cp one.sig two.sig sigs
  latcrypt verify -p ana.pub -p eve.pub one two
  latcrypt verify -p ana.pub -p eve.pub -s sigs one two
  latcrypt verify -p ana.pub -p eve.pub -s two.sig two
  fails 3 two.sig latcrypt verify -q -p ana.pub one two
  fails 2 'folder of signatures' latcrypt verify -p ana.pub -s one.sig one two
  fails 2 'needs -s' latcrypt verify -p ana.pub memo
  fails 2 org.pub latcrypt verify -p ana.pub -p org.pub one two
  fails 1 memo.sig latcrypt verify -q -p ana.pub one memo
  echo more >>one
  run -4 latcrypt verify -v -p ana.pub -p eve.pub one two
  [[ $output == *'not a good signature of one'*'two: good signature'* ]]
}
