#!/usr/bin/env bats
# Key-policy ABE: policies, attributes, eval and --extend, as they show at the command line.

load helpers

# schema TEAMS prints a schema whose enum has those values.
schema() {
  cat <<END
{"attributes": [
  {"name": "a", "type": "bool"}, {"name": "b", "type": "bool"}, {"name": "eu-west", "type": "bool"},
  {"name": "team", "type": "enum", "values": [$1], "capacity": 8},
  {"name": "tags", "type": "set", "values": ["hr", "legal"]},
  {"name": "level", "type": "number", "min": 0, "max": 9, "default": 0},
  {"name": "date", "type": "date", "min": "2012-01-01", "max": "2022-12-31", "default": "2012-01-01"}]}
END
}

setup_file() {
  enter_fixtures
  schema '"hr", "R&D Zürich"' >schema.json
  latcrypt setup kpabe --schema schema.json -o org
}

# opens POLICY ATTRIBUTE... tries a real key on a real file, and expects the dry run to agree.
opens() {
  local code=0 dry=0 attributes=("${@:2}")
  attributes=("${attributes[@]/#/--attribute=}")
  latcrypt keygen -k org.key --policy "$1" --force -o reader.key || return 99
  latcrypt encrypt -p org.pub "${attributes[@]}" -o file.lc schema.json || return 99
  latcrypt decrypt -k reader.key -o /dev/null file.lc || code=$?
  latcrypt policy -p org.pub "$1" "${attributes[@]}" || dry=$?
  return $((code == dry ? code : 99))
}

@test "a policy that does not parse gives its column, and no key" {
  fails 2 'column 9' latcrypt keygen -k org.key --policy 'a and b a' -o new.key
  fails 2 'column 8' latcrypt keygen -k org.key --policy 'a and b)' -o new.key
  fails 2 'column 1' latcrypt keygen -k org.key --policy '' -o new.key
  printf 'a and\n  or b\n' >policy
  fails 2 'policy: *line 2, column 3' latcrypt keygen -k org.key --policy-file policy -o new.key
  [[ ! -e new.key ]]
}

@test "and binds tighter than or" {
  opens 'a or b and eu-west' team=hr a
  run -3 opens '(a or b) and eu-west' team=hr a
}

@test "sets, ranges, letter case and Unicode forms" {
  opens 'tags has hr and tags has legal and level > 2 and level < 9' TEAM=HR tags=hr tags=legal level=8
  opens 'team = "R&D Zürich"' $'team=R&D Zu\xCC\x88rich'
}

@test "a key with a last date opens nothing later" {
  opens 'date <= 2013-12-31' team=hr date=2013-12-31
  run -3 opens 'date <= 2013-12-31' team=hr date=2014-01-01
}

@test "a policy that always holds needs --all, and one that never holds is refused" {
  for policy in 'level >= 0' 'level <= 9' 'level > -5' 'level < 1000'; do
    fails 2 '--all' latcrypt keygen -k org.key --policy "$policy"
  done
  fails 2 'never' latcrypt keygen -k org.key --all --policy 'a and not a'
  latcrypt keygen -k org.key --all --policy 'level >= 0' -o all.key
  latcrypt encrypt -p org.pub -A team=hr schema.json | latcrypt decrypt -k all.key | cmp - schema.json
}

@test "keygen tells a person of a comparison that decides nothing" {
  run -0 on_terminal "latcrypt keygen -k org.key --policy 'a or level > 12' -o new.key" </dev/null
  [[ $output == *'level > 12'*'never holds'* ]]
}

@test "an attribute that is left out, out of range or misspelt is refused" {
  fails 2 'team' latcrypt encrypt -p org.pub -A a schema.json
  fails 2 'level*9' latcrypt encrypt -p org.pub -A team=hr -A level=10 schema.json
  fails 2 'levle*level' latcrypt encrypt -p org.pub -A team=hr -A levle=1 schema.json
  fails 2 'leagl*legal' latcrypt policy -p org.pub 'tags has leagl'
  echo $'a,b,eu-wset,team,tags\ntrue,true,true,hr,hr' >table.csv
  fails 2 'table.csv: *eu-west' latcrypt policy -p org.pub a --records table.csv
}

@test "an AND of 200 attributes" {
  latcrypt setup kpabe --attributes "$(seq -s , -f 'a%g' 200)" -o wide
  latcrypt keygen -k wide.key --policy "$(seq -s ' and ' -f 'a%g' 200)" -o reader.key
  latcrypt encrypt -p wide.pub --attribute=a{1..200} schema.json | latcrypt decrypt -k reader.key | cmp - schema.json
  latcrypt encrypt -p wide.pub --attribute=a{1..199} -o short.lc schema.json
  fails 3 'policy' latcrypt decrypt -k reader.key short.lc
}

@test "a schema past the limit is refused" {
  fails 2 '4*096' latcrypt setup kpabe --attributes "$(seq -s , -f 'a%g' 4097)" -o wide
}

@test "two spellings are one policy, with one plan, which holds no name" {
  latcrypt policy -p org.pub '(a and b) or (a and eu-west)' -o first.plan
  latcrypt policy -p org.pub 'not (not eu-west and not b) and a' -o second.plan
  cmp first.plan second.plan
  latcrypt inspect first.plan >facts
  run -1 grep -e eu-west first.plan facts
  latcrypt keygen -k org.key --policy 'a and (b or eu-west)' -o reader.key
  latcrypt encrypt -p org.pub -A a -A b -A team=hr schema.json | latcrypt eval --plan first.plan -o small.lc
  latcrypt decrypt -k reader.key small.lc | cmp - schema.json
  latcrypt decrypt -k reader.key --trust-proxy small.lc | cmp - schema.json
}

@test "an evaluated file opens only under its own policy" {
  opens a team=hr a b
  latcrypt eval -p org.pub --policy b -o small.lc file.lc
  fails 3 'small.lc: ' latcrypt decrypt -k reader.key small.lc
}

@test "--extend adds values, and old keys and files keep working" {
  opens 'team != hr' 'team=R&D Zürich'
  latcrypt setup kpabe --extend org.key --schema <(schema '"hr", "R&D Zürich", "sales"') -o org2
  latcrypt encrypt -p org2.pub -A team=sales schema.json | latcrypt decrypt -k reader.key | cmp - schema.json
  latcrypt keygen -k org2.key --policy 'team in ("R&D Zürich", sales)' -o new.key
  latcrypt decrypt -k new.key file.lc | cmp - schema.json
}

@test "--extend refuses to rename or reorder" {
  fails 2 'team' latcrypt setup kpabe --extend org.key --schema <(schema '"people", "R&D Zürich"') -o org2
  fails 2 'team' latcrypt setup kpabe --extend org.key --schema <(schema '"R&D Zürich", "hr"') -o org2
  [[ ! -e org2.key && ! -e org2.pub ]]
}

@test "a public key that was edited by hand is refused" {
  flip org.pub $(($(head -1 org.pub | wc -c) + 60))
  fails 4 'org.pub: ' latcrypt encrypt -p org.pub -A team=hr schema.json
}
