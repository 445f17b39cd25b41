#!/usr/bin/env bats
# encrypt --records, and what decrypt, eval, inspect and reseal do with the result. tests/reader forges such files.

load helpers

setup_file() {
  enter_fixtures
  cp "$DATA/airports/airports.csv" .
  latcrypt setup kpabe-compact --schema "$DATA/airports/schema.json" -o faa
  latcrypt keygen -k faa.key --policy 'state = TX' -o tx.key
  latcrypt keygen -k faa.key --policy 'state in (TX, CA)' -o west.key
  latcrypt encrypt -p faa.pub --records airports.csv -o airports.lc

  echo '{"attributes": [{"name": "team", "type": "enum", "values": ["hr", "legal", "audit"]},
    {"name": "pay", "type": "bool", "restricted": true}, {"name": "home", "type": "bool", "restricted": true}]}' >org.json
  latcrypt setup kpabe-compact --schema org.json -o org
  latcrypt keygen -k org.key --holder hr --policy 'team = hr' -o hr.key
  latcrypt keygen -k org.key --policy 'team = legal' --grant pay -o legal-pay.key
  latcrypt keygen -k org.key --policy 'team = audit' -o audit.key
  latcrypt keygen -k org.key --policy 'pay or not pay' --all --grant pay --grant home -o all.key
  printf 'name,salary,team,town\nAna,10,hr,Oslo\nBo,20,legal,Rome\nCy,30,hr,"Bath, UK"\n' >staff.csv
  seal --restrict pay=salary -A home=no -o staff.lc <staff.csv
}

seal() { latcrypt encrypt -p org.pub --records - "$@"; }
seal_plain() { seal -A pay=no -A home=no "$@"; }
rows_where() { latcrypt policy -p faa.pub "$1" --records airports.csv; }

@test "the airports table takes under 3.5 MB, and each key opens the rows that its policy admits" {
  (($(wc -c <airports.lc) < 3500000))
  run ! grep -q 'Dallas\|latitude' airports.lc
  while IFS=$'\t' read -r policy rows _; do
    latcrypt keygen -k faa.key --policy "$policy" --force -o reader.key
    latcrypt decrypt -k reader.key airports.lc >seen
    cmp seen <(rows_where "$policy")
    (($(wc -l <seen) == rows + 1))
  done < <(tail -n +2 "$DATA/airports/policies.tsv")
}

@test "a row whose cells may have shifted is refused where columns are hidden" {
  for rows in 'hr,Ana,10,\nhr,Smith, J,11,' 'hr,Smith, J,11,\nhr,Ana,10,' 'hr,Ana,10,\nhr,11,'; do
    printf 'team,name,salary,note\n%b\n' "$rows" >shifted.csv
    run -2 seal --restrict pay=salary -A home=no -o shifted.lc <shifted.csv
    [[ $output == *'line 3'*'hidden value'* && ! -e shifted.lc ]]
  done
}

@test "a column whose name has a comma or a quote can be hidden" {
  printf 'team,"Salary, EUR",5",town\nhr,10,x,Oslo\n' | seal --restrict 'pay="Salary, EUR", 5"' -A home=no -o quoted.lc
  prints $'team,town\nhr,Oslo' latcrypt decrypt -k hr.key quoted.lc
}

@test "--skip-denied does not pass over a table that opens in part" {
  latcrypt eval -p faa.pub --policy 'state = TX' -o texas.lc airports.lc
  fails 3 'cut for another policy' latcrypt decrypt -k west.key --skip-denied -o out texas.lc
  latcrypt revoke -k org.key --holder hr
  fails 3 'only some of its parts' latcrypt reseal -k legal-pay.key -p org.pub --skip-denied --in-place staff.lc
}

@test "kpabe seals tables too" {
  latcrypt setup kpabe --schema org.json -o old
  latcrypt keygen -k old.key --policy 'team = hr' -o old-hr.key
  latcrypt encrypt -p old.pub --records staff.csv --restrict pay=salary -A home=no -o old.lc
  latcrypt eval -p old.pub --policy 'team = hr' old.lc >part.lc
  prints $'name,team,town\nAna,hr,Oslo\nCy,hr,"Bath, UK"' latcrypt decrypt -k old-hr.key part.lc
}

@test "a table comes back byte for byte, however it was saved, with and without hidden columns" {
  for table in '\xef\xbb\xbfStaff list\r\n\r\nSalary;TEAM\r\n 1 ;hr\r\n;\r\n"2;\r\n""3";legal\r\n\r\n' \
    'salary\tteam\r5" disk\thr\r\tlegal' 'team,salary,\nhr,1,\nlegal,,\nhr,,\n' \
    '\xef\xbb\xbf{"team":"hr","salary":{"a":[1,"},"]}}\r\n\n { "salary" : "x" , "team" : "legal" } \n{"team":"hr"}'; do
    printf '%b' "$table" | tee saved >table
    seal_plain --quoted-lines <table | latcrypt decrypt -k all.key | cmp - saved
    seal --restrict pay=salary -A home=no --compress -a --quoted-lines <table | latcrypt decrypt -k all.key | cmp - saved
  done
}

@test "a key that opens no part exits 3, and one of another authority 7" {
  fails 3 'no part of it opens with this key' latcrypt decrypt -k audit.key staff.lc
  fails 7 'belongs to the authority' latcrypt decrypt -k tx.key staff.lc
  fails 2 "a user's key" latcrypt decrypt -k org.key staff.lc
  prints $'name,team,town\nAna,hr,Oslo\nCy,hr,"Bath, UK"' latcrypt decrypt -k tx.key -k audit.key -k hr.key staff.lc
}

@test "--where narrows the rows, down to the header alone" {
  latcrypt decrypt -k west.key --where 'state = CA' airports.lc | cmp - <(rows_where 'state = CA')
  prints "$(head -1 airports.csv)" latcrypt decrypt -k west.key --where 'state = AK' airports.lc
  prints $'name,team,town\nBo,legal,Rome' latcrypt decrypt -k all.key --where 'team = legal and not pay' staff.lc
  fails 2 'the filter*stat' latcrypt decrypt -k west.key --where 'stat = CA' airports.lc
  echo memo | latcrypt encrypt -p org.pub -A team=hr -o memo.lc
  fails 2 'a sealed table or folder is wanted' latcrypt decrypt -k hr.key --where 'team = hr' memo.lc
}

@test "a reader of a row and a reader of a column cannot pool their keys into that cell" {
  prints $'name,salary,team,town\nAna,,hr,Oslo\nBo,20,legal,Rome\nCy,,hr,"Bath, UK"' \
    latcrypt decrypt -k hr.key -k legal-pay.key staff.lc
}

@test "each restricted attribute hides its own columns" {
  seal --restrict pay=salary --restrict 'home=Town, name' -o two.lc <staff.csv
  prints $'salary,team\n20,legal' latcrypt decrypt -k legal-pay.key two.lc
  latcrypt decrypt -k all.key two.lc | cmp - staff.csv
  latcrypt keygen -k org.key --policy 'pay' --grant pay -o payroll.key
  prints $'salary\n10\n20\n30' latcrypt decrypt -k payroll.key two.lc
}

@test "a column that opens only in the last of many rows is there from the first, also from a pipe" {
  note=$(head -c 3000 /dev/zero | tr '\0' n)
  { echo 'team,salary,note' && seq -f "hr,%g,$note" 2000 && echo 'legal,7,last'; } >long.csv
  sed 's/^hr,[0-9]*/hr,/' long.csv >seen
  seal --restrict pay=salary -A home=no <long.csv | tee long.lc | latcrypt decrypt -k hr.key -k legal-pay.key |
    cmp - seen
  TMPDIR=missing fails 1 'a temporary file in missing' latcrypt decrypt -k hr.key long.lc
}

@test "a restriction that would hide nothing is refused" {
  refused() { fails 2 "$1" seal -A home=no "${@:2}" -o out.lc && [[ ! -e out.lc ]]; }
  refused "no column*salery*salary" --restrict pay=salery <staff.csv
  refused 'is an attribute' --restrict pay=team <staff.csv
  refused 'cannot hide columns' --restrict team=salary <staff.csv
  refused 'hidden by two attributes' --restrict pay=salary --restrict home=salary <staff.csv
  refused 'NAME=COLUMNS' --restrict salary <staff.csv
  refused 'no column*salary' --restrict pay=salary <<<'{"team": "hr", "wage": 1}'
  refused 'line 2*spelled nearly like' --restrict pay=net_pay <<<$'{"team": "hr", "net_pay": 1}\n{"team": "hr", "netPay": 1}'
  refused 'has its own values' --restrict pay=a <<<$'{"team": "hr", "a": 1}\n{"team": "hr", "pay": true}'
  fails 2 'goes with --records' latcrypt encrypt -p org.pub --restrict pay=salary staff.csv
}

@test "a row that the table itself marks as restricted stays so" {
  printf 'team,pay,salary\nhr,yes,1\nhr,no,2\n' | seal --restrict pay=salary -A home=no -o marked.lc
  prints $'team,pay\nhr,no' latcrypt decrypt -k hr.key marked.lc
}

@test "a bad table is refused with its line, and leaves the output as it was" {
  echo before >out.lc
  fails 2 'line 5, column 3' seal_plain -o out.lc < <(cat staff.csv - <<<'Di,40,sales,Bern')
  fails 2 'line 3: the row ends at column 3' seal_plain -o out.lc <<<$'team,a\nhr,1\nhr,1,2'
  fails 2 'line 3*--quoted-lines' seal_plain -o out.lc <<<$'team,a\nhr,1\nhr,"x\nlegal,y"'
  fails 2 'has no rows' seal_plain -o out.lc <<<'team,a'
  fails 2 'same file as the input' latcrypt encrypt -p faa.pub --records airports.csv -o airports.csv
  prints before cat out.lc
  latcrypt setup gpv -o signer
  fails 2 'gpv' latcrypt encrypt -p signer.pub --records staff.csv
}

@test "too many envelopes are refused before any is written, and the costly attribute is named" {
  latcrypt setup kpabe --schema "$DATA/weather/schema.json" -o station
  fails 2 'over 256 MB of envelopes*date? has*values*--force' latcrypt encrypt -p station.pub --records "$DATA"/weather/*.csv
}

@test "damage to a reader's part exits 4, and leaves no output" {
  size=$(wc -c <staff.lc)
  for offset in 700 20000 $((size / 2)) -300 -1; do
    cp staff.lc bad.lc
    flip bad.lc "$offset"
    fails 4 'damaged' latcrypt decrypt -k all.key -o out bad.lc
  done
  fails 4 'cut short' latcrypt decrypt -k hr.key -o out <(head -c -1 staff.lc)
  head -c -1 airports.lc >bad.lc
  fails 4 'cut short' latcrypt decrypt -k tx.key -o out bad.lc
  fails 4 'bytes follow' latcrypt decrypt -k hr.key -o out <(cat staff.lc staff.lc)
  [[ ! -e out ]]
}

@test "eval cuts out a part with no secret, and a reader who would open more is told" {
  latcrypt eval -p faa.pub --policy 'state = TX' -o texas.lc airports.lc
  (($(wc -c <texas.lc) < 100000))
  latcrypt decrypt -k tx.key texas.lc | cmp - <(rows_where 'state = TX')
  fails 3 'cut for another policy*--partial' latcrypt decrypt -k west.key texas.lc
  latcrypt decrypt -k west.key --partial texas.lc 2>warning | cmp - <(rows_where 'state = TX')
  grep -q 'parts that the key would open are missing' warning
  latcrypt decrypt -k west.key --where 'state = TX' texas.lc | cmp - <(rows_where 'state = TX')

  latcrypt policy -p faa.pub 'state in (TX, CA)' -o west.plan
  latcrypt eval --plan west.plan -a <airports.lc | latcrypt eval -p faa.pub --policy 'state = TX' | cmp - texas.lc
  fails 3 'lacks parts that this one admits' latcrypt eval --plan west.plan -o out texas.lc
  fails 3 'no part of it' latcrypt eval -p org.pub --policy 'team = audit' staff.lc
  fails 7 'authority' latcrypt eval --plan west.plan staff.lc
}

@test "inspect shows what stays public" {
  run -0 latcrypt inspect --json -p org.pub staff.lc
  prints 'sealed-table 4 hr hr legal legal' jq -r '[.kind, .envelopes, .parts[].attributes.team] | join(" ")' <<<"$output"
  latcrypt eval -p org.pub --policy 'team = hr and not pay' staff.lc | latcrypt inspect | grep -q '^envelopes_cut_out: 3$'
}

@test "a revoked key opens nothing that is sealed or resealed afterwards" {
  latcrypt revoke -k org.key --holder hr
  seal_plain -o new.lc <staff.csv
  fails 3 'revoked' latcrypt decrypt -k hr.key new.lc

  latcrypt decrypt -k hr.key staff.lc >/dev/null
  latcrypt reseal -k org.key -p org.pub --in-place staff.lc
  fails 3 'revoked' latcrypt decrypt -k hr.key staff.lc
  prints $'name,salary,team,town\nBo,20,legal,Rome' latcrypt decrypt -k legal-pay.key staff.lc
  latcrypt decrypt -k all.key staff.lc | cmp - staff.csv
  cp staff.lc current.lc
  latcrypt reseal -k org.key -p org.pub --in-place staff.lc
  cmp staff.lc current.lc
}

@test "reseal moves a table to another authority, and refuses to lose a part of it" {
  latcrypt setup kpabe --schema org.json -o next
  latcrypt keygen -k next.key --policy 'team = audit' -o next-audit.key
  latcrypt reseal -k all.key -p next.pub -A team=audit <staff.lc >moved.lc
  prints $'name,team,town\nAna,hr,Oslo\nBo,legal,Rome\nCy,hr,"Bath, UK"' latcrypt decrypt -k next-audit.key moved.lc
  fails 3 'only some of its parts' latcrypt reseal -k hr.key -p next.pub staff.lc
  latcrypt eval -p org.pub --policy 'team = hr' -o part.lc staff.lc
  fails 2 'reseal the whole file' latcrypt reseal -k org.key -p next.pub part.lc
}

@test "reseal keeps a long table's compression and armor, and takes keys that open it between them" {
  { echo 'team,note' && seq -f "hr,%g$(head -c 3000 /dev/zero | tr '\0' n)" 2000 && echo 'legal,last'; } >long.csv
  mkdir store
  seal_plain --compress -a -o store/long.lc <long.csv
  latcrypt revoke -k org.key --holder hr
  fails 3 'only some of its parts' latcrypt reseal -k hr.key -p org.pub -o out.lc store/long.lc
  [[ ! -e out.lc ]]
  latcrypt reseal -k tx.key -k hr.key -k legal-pay.key -p org.pub --in-place store
  grep -q 'BEGIN LATCRYPT' store/long.lc
  (($(wc -c <store/long.lc) < 1000000))
  latcrypt decrypt -k all.key store/long.lc | cmp - long.csv
  fails 3 'revoked' latcrypt decrypt -k hr.key store/long.lc
}

@test "reseal checks a current table, and refuses a public key from before a revocation" {
  cp org.pub stale.pub
  latcrypt revoke -k org.key --holder hr
  latcrypt reseal -k org.key -p org.pub --in-place staff.lc
  fails 2 'would let in again' latcrypt reseal -k all.key -p stale.pub staff.lc
  fails 7 'authority' latcrypt reseal -k tx.key -p faa.pub staff.lc
  latcrypt reseal -k audit.key -p org.pub staff.lc | cmp - staff.lc
  flip staff.lc -1
  fails 4 'damaged' latcrypt reseal -k org.key -p org.pub --in-place staff.lc
}

@test "reseal voids no signature unasked" {
  latcrypt setup gpv -o ana
  latcrypt setup gpv -o clerk
  seal_plain --sign ana.key -o signed.lc <staff.csv
  latcrypt reseal -k org.key -p org.pub signed.lc | cmp - signed.lc
  latcrypt revoke -k org.key --holder hr
  fails 2 'would void its signature' latcrypt reseal -k org.key -p org.pub signed.lc
  fails 4 'sign' latcrypt reseal -k org.key -p org.pub --from clerk.pub --sign clerk.key signed.lc
  latcrypt reseal -k org.key -p org.pub --from ana.pub --sign clerk.key signed.lc |
    latcrypt decrypt -k all.key --from clerk.pub | cmp - staff.csv
  latcrypt reseal -k org.key -p org.pub --drop-signature -o bare.lc signed.lc
  fails 4 'not signed' latcrypt decrypt -k all.key --from ana.pub bare.lc
}
