#!/usr/bin/env bats
# kpabe-compact at the command line: texts and tags, sizes, limits, frozen files, and the real tables through a broker.

load helpers
load broker

setup_file() {
  enter_fixtures
  cat >schema.json <<'END'
{"attributes": [{"name": "project", "type": "text"}, {"name": "labels", "type": "tags"},
  {"name": "level", "type": "number", "min": 0, "max": 5, "default": 0}]}
END
  latcrypt setup kpabe-compact --schema schema.json -o org
  latcrypt keygen -k org.key --policy 'project in (apollo, "Blue Sky") and level < 3 or labels has public' -o ana.key
  echo 'Sign by Friday.' >memo
}

opens() {
  latcrypt encrypt -p org.pub "${@/#/--attribute=}" -o file.lc memo || return 99
  latcrypt decrypt -k ana.key -o /dev/null file.lc
}

@test "text matches as names do, and a text that is left out passes no test" {
  opens 'project=blue SKY' level=2
  opens labels=draft labels=Public level=5
  opens 'labels=q3;public'
  run -3 opens project=apollo level=3
  run -3 opens project=apollo2
  run -3 opens level=0
}

@test "a text is folded once, though its lower case would compose with its accent" {
  capital=$'H\xcc\xb1aifa' composed=$'\xe1\xba\x96aifa'
  latcrypt keygen -k org.key --policy "project = \"$capital\"" -o haifa.key
  latcrypt encrypt -p org.pub -A "project=$capital" memo | latcrypt decrypt -k haifa.key | cmp - memo
  latcrypt encrypt -p org.pub -A "project=$composed" -o other.lc memo
  fails 3 policy latcrypt decrypt -k haifa.key other.lc
}

@test "a file shows the hashes of its texts, and never the texts" {
  opens project=Apollo labels=confidential
  run -1 grep -aiE 'apollo|confidential' file.lc
  latcrypt inspect --json -p org.pub file.lc | jq -e '.text_wires == 2 and .holder_wires == 1 and (.attributes.project | startswith("#"))'
  latcrypt inspect --json ana.key | jq -e '.serial == 0 and .policy_checked and .branches == 2 and .params.security_bits == 161'
}

@test "eval, plans, armor, batches and passphrases work as for kpabe" {
  policy='labels has public or level < 3 and project in ("blue sky", APOLLO)'
  latcrypt encrypt -p org.pub -A project=apollo -A 'labels=a;b;c' --compress -a --output-dir sealed memo schema.json
  latcrypt policy -p org.pub "$policy" -o ana.plan
  latcrypt eval --plan ana.plan --output-dir small sealed/*
  latcrypt eval -p org.pub --policy "$policy" sealed/memo.lc | cmp - small/memo.lc
  latcrypt inspect --json small/memo.lc | jq -e '.sent_wires == 3'
  echo phrase >phrase
  latcrypt keygen -k org.key --policy "$policy" --new-passphrase-file phrase -a -o bo.key
  latcrypt decrypt -k bo.key --passphrase-file phrase --trust-proxy --output-dir opened small/*
  cmp opened/memo memo
  cmp opened/schema.json schema.json
  fails 3 'policy' latcrypt eval -p org.pub --policy 'labels has d' sealed/memo.lc
  flip small/memo.lc -2000
  fails 4 'damaged' latcrypt decrypt -k ana.key small/memo.lc
}

@test "reseal gives an older file the defaults of new texts and tags" {
  latcrypt encrypt -p org.pub -A project=apollo -o old.lc memo
  jq '.attributes += [{name: "site", type: "text", default: "oslo"}, {name: "marks", type: "tags", default: ["old"]}]' schema.json >new.json
  latcrypt setup kpabe-compact --extend org.key --schema new.json -o org
  latcrypt keygen -k org.key --policy 'site = oslo and marks has old' -o oslo.key
  run -3 latcrypt decrypt -k oslo.key old.lc
  latcrypt reseal -k org.key -p org.pub old.lc | latcrypt decrypt -k oslo.key | cmp - memo
  fails 2 'cannot be empty' latcrypt encrypt -p org.pub -A site= memo
}

@test "the two key-policy schemes do not mix" {
  fails 2 'kpabe-compact' latcrypt setup kpabe --schema schema.json -o other
  fails 2 'kpabe-compact' latcrypt setup cpabe --schema schema.json -o other
  fails 2 'kpabe-compact' latcrypt setup kpabe --extend org.key --schema schema.json -o other
  fails 2 'kpabe*kpabe-compact' latcrypt decrypt -k ana.key "$ROOT/tests/frozen/kpabe/whole.lc"
}

@test "128 bools take under 290 kB, and three enums under 63 kB" {
  latcrypt setup kpabe-compact --attributes "$(seq -s , -f 'a%g' 128)" -o wide
  (($(latcrypt encrypt -p wide.pub memo | wc -c) < 290000))
  jq -n '{attributes: [50, 10, 5] | map({name: "e\(.)", type: "enum", values: [range(.) | "v\(.)"], default: "v0"})}' >enums.json
  latcrypt setup kpabe-compact --schema enums.json -o enums
  (($(latcrypt encrypt -p enums.pub memo | wc -c) < 63000))
}

@test "policy tells a key's size, and a policy past a limit is told what to use" {
  stated=$(latcrypt policy -p org.pub --json 'project in (apollo, "Blue Sky") and level < 3 or labels has public' | jq .key_bytes)
  (($(wc -c <ana.key) > stated && $(wc -c <ana.key) < stated + 20000))
  fails 2 'enum' latcrypt keygen -k org.key --policy 'project != apollo' -o new.key
  fails 2 'set' latcrypt keygen -k org.key --policy "10 of ($(seq -s , -f 'labels has t%g' 20))" -o new.key
  fails 2 'one path*64' latcrypt keygen -k org.key --policy "$(seq -s ' and ' -f 'labels has t%g' 64)" -o new.key
  latcrypt setup kpabe-compact --attributes "$(seq -s , -f 'a%g' 200)" -o wide
  fails 2 '16384*kpabe' latcrypt keygen -k wide.key --policy "100 of ($(seq -s , -f 'a%g' 200))" -o new.key
  [[ ! -e new.key ]]
}

@test "the frozen files of each parameter set open" {
  frozen=$ROOT/tests/frozen/compact
  for path in 64 256 1088; do
    latcrypt inspect --json "$frozen/$path-user.key" | jq -e ".params.path == $path and .policy_checked"
    prints 'Frozen for every later release.' latcrypt decrypt -k "$frozen/$path-user.key" "$frozen/$path-evaluated.lc"
  done
  prints 'Frozen for every later release.' latcrypt decrypt -k "$frozen/64-user.key" "$frozen/64.lc"
  latcrypt eval --plan "$frozen/64.plan" "$frozen/64.lc" | cmp - "$frozen/64-evaluated.lc"
  latcrypt inspect --json "$frozen/64.pub" | jq -e '.revision == 1 and .revoked == [1]'
  latcrypt encrypt -p "$frozen/64.pub" -A labels=public memo | latcrypt decrypt -k "$frozen/64-user.key" | cmp - memo
}

@test "every policy of the two real tables gets exactly its rows through a broker" {
  start_broker
  start_ready proxy proxy
  for name in airports weather; do
    table=$(echo "$DATA/$name"/*.csv)
    latcrypt setup kpabe-compact --schema "$DATA/$name/schema.json" -o "$name"
    latcrypt publish -p "$name.pub" --channel default --records "$table"
    while IFS=$'\t' read -r policy count _; do
      latcrypt keygen -k "$name.key" --policy "$policy" --force -o reader.key
      latcrypt search -k reader.key >rows </dev/null
      prints "$count" wc -l <rows
      latcrypt policy -p "$name.pub" "$policy" --records "$table" | tail -n +2 | cmp - rows
    done < <(tail -n +2 "$DATA/$name/policies.tsv")
  done
}

@test "subscribers see the texts as typed, beside kpabe on one channel, and get long envelopes" {
  start_broker
  start_ready proxy proxy
  latcrypt setup kpabe --attributes legal -o plain
  latcrypt keygen -k plain.key --policy legal -o plain-ana.key
  start_ready live subscribe -k ana.key --count 2 --json
  latcrypt publish -p plain.pub -A legal memo
  printf 'project,labels,level\nAPOLLO,Q3;draft,1\ngemini,,1\ngemini,public,5\n' | latcrypt publish -p org.pub --records -
  finish live
  prints $'["APOLLO",["draft","Q3"]]\n["gemini",["public"]]' jq -c '.attributes | [.project, .labels]' live.out
  prints 'gemini,public,5' latcrypt search -k ana.key --where 'project = gemini'
  latcrypt search -k plain-ana.key | grep -x 'Sign by Friday.'

  # Its 130 wires take more than one of the broker's messages.
  latcrypt setup kpabe-compact --attributes "$(seq -s , -f 'a%g' 520)" -o wide
  latcrypt keygen -k wide.key --policy "$(seq -s ' and ' -f 'a%g' 520)" -o wide-ana.key
  latcrypt publish -p wide.pub --attribute=a{1..520} memo
  latcrypt search -k wide-ana.key | grep -x 'Sign by Friday.'
}
