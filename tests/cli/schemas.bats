#!/usr/bin/env bats
# Schemas that are inferred or printed, and tables as logs and other programs write them.

load helpers
load broker

setup_file() {
  enter_fixtures
  cat >log.jsonl <<'END'
{"time":"2024-04-02T10:15:00.123Z","severity":"info","status":200,"labels":["a"],"user":{"id":1}}
{"time":"2024-04-02T12:20:00+02:00","severity":"error","status":null,"labels":["a","b"]}
{"time":"2024-04-02T11:00:00Z","severity":"WARN","status":503,"labels":[]}
END
  latcrypt schema --from log.jsonl --columns time,severity,status,labels -o log.json >report
  latcrypt setup kpabe --schema log.json -o log
  latcrypt setup kpabe --attributes hr,legal -o org
}

@test "an inferred schema reads its table, and its policies give the stated rows" {
  table=$DATA/airports/airports.csv
  latcrypt schema --from "$table" --columns state,country -o air.json --json >costs
  jq -e '.rows == 3376 and .envelopes == 61 and .counted_all and [.columns[].distinct] == [57, 5]' costs
  for scheme in kpabe kpabe-compact; do
    latcrypt setup "$scheme" --schema air.json -o "$scheme"
    latcrypt encrypt -p "$scheme.pub" -A state=TX -A country=USA -o one.lc </dev/null
    jq -e --arg scheme "$scheme" --argjson one "$(wc -c <one.lc)" --argjson table "$(wc -c <"$table")" \
      '.schemes[$scheme] | $one - .envelope_bytes < 2000 and $one > .envelope_bytes and .sealed_bytes == $table + 61 * .envelope_bytes' costs
  done
  while IFS=$'\t' read -r policy rows _; do
    prints $((rows + 1)) wc -l < <(latcrypt policy -p kpabe.pub "$policy" --records "$table")
  done < <(tail -n +2 "$DATA/airports/policies.tsv")
}

@test "many values become text, which the report says that only one scheme takes" {
  latcrypt schema --from - --columns name --text state <"$DATA/airports/airports.csv" >air.json 2>costs
  jq -e '[.attributes[].type] == ["text", "text"]' air.json
  grep 'kpabe: none, since name has the type text' costs
  grep 'kpabe-compact: .* MB' costs
}

@test "a public key's schema is one that setup takes" {
  latcrypt schema -p log.pub | cmp - log.json
  latcrypt schema -p log.pub -o again.json
  latcrypt setup kpabe --extend log.key --schema again.json -o log2
}

@test "inference names what it cannot settle, and writes nothing" {
  printf 'day\n4/2/2024\n' >days.csv
  fails 2 'days.csv: day: *ambiguous*order' latcrypt schema --from days.csv -o days.json
  fails 2 "'user' cannot be an attribute" latcrypt schema --from log.jsonl --columns user -o days.json
  printf 'name,"Pay, EUR"\nAna,10\n' >pay.csv
  run -0 latcrypt schema -q --from pay.csv -o pay.json
  [[ $output == *'anyone can read'* ]]
  prints name jq -r '.attributes[].name' <(latcrypt schema --from pay.csv --columns '"name"')
  fails 2 '--json*-o' latcrypt schema --from days.csv --json
  [[ ! -e days.json ]]
  latcrypt schema -q --from days.csv --order dmy | jq -e '.attributes[0].order == "dmy"'
}

@test "JSON Lines is filtered by times, ordered enums and missing values" {
  admitted() { latcrypt policy -p log.pub "$1" --records log.jsonl; }
  prints "$(sed -n 2,3p log.jsonl)" admitted 'severity >= warn'
  prints "$(sed -n 1,2p log.jsonl)" admitted 'time < 2024-04-02T10:30'
  prints "$(sed -n 1p log.jsonl)" admitted 'not status >= 500'
  prints "$(sed -n 2p log.jsonl)" admitted 'status is missing and labels has b'
}

@test "a missing value opens nothing that compares it, under every scheme" {
  echo '{"attributes": [{"name": "mass", "type": "number", "min": 0, "max": 6, "optional": true}]}' >s.json
  echo text >plain
  for scheme in kpabe kpabe-compact; do
    latcrypt setup "$scheme" --schema s.json -o "$scheme"
    latcrypt encrypt -p "$scheme.pub" -A mass= -o f.lc plain
    latcrypt keygen --force -k "$scheme.key" --policy 'not mass > 3 or mass > 3' -o known.key
    latcrypt keygen --force -k "$scheme.key" --policy 'mass is missing' -o unknown.key
    run -3 latcrypt decrypt -k known.key f.lc
    prints text latcrypt decrypt -k unknown.key f.lc
  done
  latcrypt setup cpabe --schema s.json -o cp
  latcrypt keygen -k cp.key -A mass= -o reader.key
  latcrypt encrypt -p cp.pub --policy 'mass != 3' -o known.lc plain
  latcrypt encrypt -p cp.pub --policy 'mass = 3 or mass is missing' -o unknown.lc plain
  run -3 latcrypt decrypt -k reader.key known.lc
  prints text latcrypt decrypt -k reader.key unknown.lc
}

@test "publish keeps the rows that it passes over, as a table, while the stream still runs" {
  start_broker
  printf 'hr,legal\n1,0\nmaybe,0\n0,1\n1,NA\n' >rows.csv
  run -0 latcrypt publish -v -p org.pub --records rows.csv --skip-invalid --rejects bad.csv
  [[ $output == *'messages stored: 2'* ]]
  prints $'hr,legal\nmaybe,0\n1,NA' cat bad.csv
  run -2 latcrypt publish -q -p org.pub --records bad.csv --rejects bad.csv
  prints 3 wc -l <bad.csv

  mkfifo pipe
  start publisher latcrypt publish -p org.pub --records pipe --rejects bad.jsonl
  exec {pipe}>pipe
  printf '{"hr":true,"legal":false}\nTraceback\n' >&"$pipe"
  eventually grep -qx Traceback bad.jsonl
  exec {pipe}>&-
  finish publisher
  prints Traceback cat bad.jsonl
}

@test "publish takes a quoted cell whose lines read as rows only if told to" {
  start_broker
  printf 'note,hr,legal\n"a,1,0\nb",0,1\n' >rows.csv
  fails 2 'add --quoted-lines' latcrypt publish -p org.pub --records rows.csv
  run -0 latcrypt publish -v -p org.pub --records rows.csv --quoted-lines
  [[ $output == *'messages stored: 1'* ]]
}

@test "a key opens what a restricted attribute marks only if it is granted that" {
  echo '{"attributes": [{"name": "hr", "type": "bool"}, {"name": "pay", "type": "bool", "restricted": true},
    {"name": "Home address", "type": "bool", "restricted": true}]}' >s.json
  echo text >plain
  for scheme in kpabe kpabe-compact; do
    latcrypt setup "$scheme" --schema s.json -o "$scheme"
    latcrypt encrypt -p "$scheme.pub" -A hr -o open.lc plain
    latcrypt encrypt -p "$scheme.pub" -A hr -A pay -o pay.lc plain
    latcrypt encrypt -p "$scheme.pub" -A hr -A 'home address' -o home.lc plain
    latcrypt keygen --force -k "$scheme.key" --policy 'hr or not hr' --all -o all.key
    latcrypt keygen --force -k "$scheme.key" --policy hr --grant PAY -o pay.key
    prints 'hr and (not ("Home address"))' jq -r .policy < <(latcrypt inspect --json pay.key)
    prints text latcrypt decrypt -k all.key open.lc
    prints text latcrypt decrypt -k pay.key pay.lc
    latcrypt eval -p "$scheme.pub" --policy 'hr or not hr' open.lc | latcrypt decrypt -k all.key | cmp - plain
    run -3 latcrypt eval -p "$scheme.pub" --policy hr pay.lc
    latcrypt policy -p "$scheme.pub" hr --grant pay -o pay.plan
    latcrypt eval --plan pay.plan -o small.lc pay.lc
    latcrypt eval -p "$scheme.pub" --policy hr --grant pay pay.lc | cmp - small.lc
    prints text latcrypt decrypt -k pay.key small.lc
    run -3 latcrypt decrypt -k all.key pay.lc
    run -3 latcrypt decrypt -k pay.key home.lc
    fails 2 'always holds*--all' latcrypt keygen -q -k "$scheme.key" --policy 'hr or not hr' -o no.key
    fails 2 'restricted (pay*--grant' latcrypt keygen -q -k "$scheme.key" --policy pay -o no.key
    fails 2 'hr is not restricted' latcrypt keygen -q -k "$scheme.key" --policy hr --grant hr -o no.key
  done
  fails 2 'pay is restricted*only kpabe' latcrypt setup cpabe --schema s.json -o cp
}

@test "frozen times, ordered enums, missing values and restrictions keep their codes" {
  frozen=$ROOT/tests/frozen/kpabe
  cp "$frozen/logs.key" .
  latcrypt keygen -k logs.key --policy 'status is missing' -o reader.key
  prints 'Frozen for every later release.' latcrypt decrypt -k reader.key "$frozen/logs.lc"
}

@test "times and ordered enums decide access, under every scheme" {
  policy='severity >= warn and time < 2024-04-02T10:30'
  admitted=(-A severity=error -A 'time=2024-04-02 12:29:00 +0200' -A status=)
  late=(-A severity=error -A 'time=Tue Apr 02 10:30:00 2024' -A status=)
  mild=(-A severity=info -A time=1712052900 -A status=)
  echo text >plain
  for scheme in kpabe kpabe-compact; do
    latcrypt setup "$scheme" --schema log.json -o "$scheme"
    latcrypt keygen --force -k "$scheme.key" --policy "$policy" -o reader.key
    latcrypt encrypt -p "$scheme.pub" "${admitted[@]}" -o admitted.lc plain
    latcrypt encrypt -p "$scheme.pub" "${late[@]}" -o late.lc plain
    latcrypt encrypt -p "$scheme.pub" "${mild[@]}" -o mild.lc plain
    prints text latcrypt decrypt -k reader.key admitted.lc
    run -3 latcrypt decrypt -k reader.key late.lc
    run -3 latcrypt decrypt -k reader.key mild.lc
  done
  latcrypt setup cpabe --schema log.json -o cp
  latcrypt encrypt -p cp.pub --policy "$policy" -o f.lc plain
  latcrypt keygen -k cp.key "${admitted[@]}" -o admitted.key
  latcrypt keygen -k cp.key "${late[@]}" -o late.key
  prints text latcrypt decrypt -k admitted.key f.lc
  run -3 latcrypt decrypt -k late.key f.lc
}
