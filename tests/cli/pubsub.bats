#!/usr/bin/env bats
# Publishing, subscribing and searching while nothing fails.

load helpers
load broker

setup_file() {
  enter_fixtures
  make_office
  latcrypt keygen -k org.key --policy hr -o bo.key
}

serve() {
  start_broker
  start_ready proxy proxy -v "$@"
}

@test "each policy receives exactly its airports, live and by search, and the store names nothing" {
  serve
  table=$DATA/airports/airports.csv
  latcrypt setup kpabe --schema "$DATA/airports/schema.json" -o air
  n=0
  while IFS=$'\t' read -r policy rows first; do
    ((++n))
    latcrypt keygen -k air.key --policy "$policy" -o "$n.key"
    latcrypt policy -p air.pub "$policy" --records "$table" | tail -n +2 >"$n.rows"
    prints "$rows" wc -l <"$n.rows"
    prints "$(sed -n "$((first + 1))p" "$table")" head -1 "$n.rows"
    start_ready "$n" subscribe -k "$n.key" --count "$rows" --durable "reader$n"
  done < <(tail -n +2 "$DATA/airports/policies.tsv")
  ((n == 6))

  latcrypt publish -p air.pub --records "$table"
  stream_has pieces '.state.messages == 61'
  for n in {1..6}; do
    finish "$n"
    cmp "$n.rows" "$n.out"
    latcrypt search -k "$n.key" | cmp - "$n.rows"
  done
  latcrypt search -k 1.key --where 'state in (WA, TX)' | cmp - <(grep ',WA,USA,' "$table")
  grep -rqa '"wires"' store
  run -1 grep -rlaiE 'Thigpen|Municipal|country|Micronesia|Thailand|Mariana|"USA"|"state"' store
}

@test "a subscriber starts with new messages unless it is told otherwise" {
  serve
  send old
  start_ready live subscribe -k ana.key --count 1
  printf new | latcrypt publish -p org.pub -A legal
  finish live
  prints new cat live.out
  prints $'old\nnew' latcrypt subscribe -k ana.key --from-start --count 2 --trust-proxy
  stored=$(latcrypt search -k ana.key --json | jq -rs '.[1].time')
  prints new latcrypt search -k ana.key --since "$stored"
  prints new latcrypt subscribe -k ana.key --since "$stored" --count 1
  prints $'old\nnew' latcrypt search -k ana.key --since 2h
  prints $'old\nnew' latcrypt search -k ana.key --since 2001-01-31
  prints '' latcrypt search -k ana.key --since '2199-01-01 12:00+01:00'

  start_ready later subscribe -k ana.key --since 2199-01-01 --durable later
  # A position that has passed only unwanted messages is saved at most every 5 seconds.
  sleep 5
  send early
  eventually stream_has cursors '.state.last_seq > 1'
  [[ ! -s later.out ]]
}

@test "channels and authorities share nothing" {
  serve
  start_ready other proxy --channel other
  latcrypt setup kpabe --attributes hr,legal,urgent -o rival
  echo theirs | latcrypt publish -p rival.pub -A legal
  send here
  send there --channel other
  run -0 latcrypt search -k ana.key
  [[ $output == here ]]
  prints there latcrypt search -k ana.key --channel other

  latcrypt keygen -k rival.key --policy hr -o rival-hr.key
  run -0 latcrypt search -k rival-hr.key
  [[ -z $output ]]
  run -0 latcrypt search -k rival-hr.key --channel other
  [[ $output == *"warning: none of the messages"*"this key's authority" ]]
}

@test "--json and --output-dir give text, bytes and empty messages as they were" {
  serve
  printf 'Zürich "x"\n\e' >text
  printf '\xff\0\1' >binary
  : >empty
  for file in text binary empty; do latcrypt publish -p org.pub -A hr -A urgent "$file"; done
  latcrypt search -k ana.key --json >json
  jq -es '.[0].attributes == {hr: true, legal: false, urgent: true} and .[0].seq < .[1].seq and
    .[0].publisher != .[1].publisher and .[2].text == ""' json
  jq -js '.[0].text' json | cmp - text
  jq -js '.[1].base64' json | base64 -d | cmp - binary
  latcrypt search -k ana.key --output-dir got/it
  for file in text binary empty; do
    read -r seq
    cmp "$file" "got/it/$seq"
  done < <(jq .seq json)
  on_terminal 'latcrypt search -k ana.key' </dev/null >screen
  grep 'is binary' screen
  run -1 grep $'\e' <(grep -a Zürich -A1 screen | tail -1)
}

@test "a message and an envelope above the broker's limit are delivered whole" {
  serve
  latcrypt setup kpabe --attributes "$(seq -s, -f a%g 64)" -o wide
  latcrypt keygen -k wide.key --policy 'a1 and a64' -o reader.key
  for size in 524288 524289 3145728; do
    head -c "$size" /dev/urandom >message
    latcrypt publish -p wide.pub -A a1 -A a64 <(cat message)
    latcrypt subscribe -k reader.key --from-start --durable big --count 1 --output-dir "$size"
    cmp message "$size"/*
  done
  stream_has pieces '.state.bytes > 3 * 1048576 + 3145728'
  truncate -s $((1024 ** 3 + 1)) huge
  fails 2 'huge: *1 GiB' latcrypt publish -p org.pub huge
}

@test "100-byte messages share one envelope and one evaluation, and cost under 150 bytes more" {
  serve
  start_ready second proxy -v
  latcrypt keygen -k org.key --policy '(urgent and hr) or legal' -o twin.key
  seq -f %0100g 5000 >lines
  latcrypt publish -p org.pub -A legal --lines lines
  stream_has pieces '.state.messages == 1'
  stream_has log '.state.bytes < 5000 * 250'
  latcrypt search -k ana.key | cmp - lines
  latcrypt search -k twin.key | cmp - lines
  prints '' latcrypt search -k bo.key
  prints 1 grep -c 'evaluated an envelope' < <(cat proxy.log second.log)

  seq 3 | latcrypt publish -p org.pub -A hr --lines --envelope-seconds 0
  stream_has pieces '.state.messages == 4'
  prints $'1\n2\n3' latcrypt search -k bo.key
}

@test "an envelope serves for --envelope-seconds and no longer" {
  serve
  {
    seq 2
    eventually stream_has log '.state.messages == 1'
    sleep 1
    echo 3
  } | latcrypt publish -p org.pub -A legal --lines --envelope-seconds 1
  stream_has pieces '.state.messages == 2'
  prints $'1\n2\n3' latcrypt search -k ana.key
}

@test "a cache too small for a plan or an evaluation changes no result" {
  serve --cache-mb 1
  seq 3 | latcrypt publish -p org.pub -A legal --lines --envelope-seconds 0
  prints $'1\n2\n3' latcrypt search -k ana.key
  prints $'1\n2\n3' latcrypt search -k ana.key
  (($(grep -c 'evaluated an envelope' proxy.log) > 3))
}

@test "lines and rows are sent as they arrive, however they were saved" {
  serve
  start_ready ana subscribe -k ana.key --count 5
  {
    printf '\xEF\xBB\xBFone\r\n\r\n'
    eventually has_lines 1 ana.out
    printf 'two\nthree'
  } | latcrypt publish -p org.pub -A legal --lines
  {
    printf 'Memos\r\nmemo;HR;legal;urgent\r\n"a;b";no;yes;no\r\n'
    eventually has_lines 4 ana.out
    printf 'c;no;no;no\r\nd;yes;no;yes\r\n'
  } | latcrypt publish -p org.pub --records -
  finish ana
  prints $'one\ntwo\nthree\n"a;b";no;yes;no\nd;yes;no;yes' cat ana.out
}

@test "a bad row or too many envelopes stop a table before any of it is sent" {
  serve
  printf 'hr,legal,urgent\n0,1,0\n0,maybe,0\n1,1,0\n' >rows.csv
  fails 2 'rows.csv: line 3' latcrypt publish -p org.pub --records rows.csv
  latcrypt setup kpabe --schema "$DATA/weather/schema.json" -o sky
  fails 2 "256 MB*'date' has*give 'date' a wider step*--force" latcrypt publish -p sky.pub --records "$DATA/weather/seattle-weather.csv"
  stream_has pieces '.state.messages == 0'

  fails 2 'line 3*stored before that: 1' latcrypt publish -p org.pub --records - <rows.csv
  run -0 latcrypt publish -p org.pub --records rows.csv --skip-invalid
  [[ ${#lines[@]} == 1 && $output == *'line 3'*skipped ]]
  prints $'0,1,0\n0,1,0\n1,1,0' latcrypt search -k ana.key
}

@test "too many envelopes from enums name the one with the most values, and advise no rounding" {
  start_broker
  jq -n '{attributes: [{a: 8, b: 40, c: 16} | to_entries[] | {name: .key, type: "enum", values: [range(.value) | "v\(.)"]}]}' >s.json
  latcrypt setup kpabe --schema s.json -o enums
  printf '%s\n' a,c,b v{0..7},v{0..15},v{0..39} >rows.csv
  fails 2 "because 'b' has 40 values*'b' has fewer values*--force" latcrypt publish -p enums.pub --records rows.csv
  run -1 grep round "$BATS_TEST_TMPDIR/error"
  sed -i '2,$s/.*/v0,v0,v0/' rows.csv
  fails 2 'not reused; raise --envelope-seconds, or add --force' \
    latcrypt publish -p enums.pub --records rows.csv --envelope-seconds 0
}

@test "a default that stands in for a whole column is reported, even with -q" {
  serve
  echo '{"attributes": [{"name": "hr", "type": "bool"}, {"name": "secret", "type": "bool", "default": false}]}' >s.json
  latcrypt setup kpabe --schema s.json -o firm
  printf 'hr,secert\n1,1\n' >rows.csv
  for table in rows.csv -; do
    run -0 latcrypt publish -q -p firm.pub --records "$table" <rows.csv
    [[ ${#lines[@]} == 1 && $output == *'warning: '*"no column for 'secret'"* ]]
  done
}

@test "--retain drops old messages, but not the envelope that a later one needs" {
  serve --retain 1s
  {
    echo early
    eventually stream_has log '.state.last_seq == 1 and .state.messages == 0'
    latcrypt search -k ana.key >expired
    start_ready longer proxy --retain 1h
    echo late
  } | latcrypt publish -p org.pub -A legal --lines
  [[ ! -s expired ]]
  prints late latcrypt search -k ana.key
  stream_has pieces '.state.messages == 1 and .config.max_age == 3 * 3600e9'
  start_ready plain proxy
  stream_has log '.config.max_age == 3600e9'
}

@test "proxy --store runs a broker, keeps its data, and takes it along when it ends" {
  start_ready proxy proxy --store data/store --port 0
  LATCRYPT_BROKER=$(<proxy.out)
  port=${LATCRYPT_BROKER##*:}
  send kept
  fails 5 'nats-server did not start*in use' latcrypt proxy --store elsewhere --port "$port"
  crash proxy
  start_ready proxy proxy --store data/store --port "$port"
  prints kept latcrypt search -k ana.key
  send_signal TERM proxy
  finish proxy
  flock --nonblock data/store true
  grep 'Server Exiting' data/store/nats-server.log
}

@test "wrong requests, and a broker that cannot serve" {
  start_server bare
  fails 5 'without JetStream' latcrypt proxy
  fails 5 'without JetStream' send text
  start_broker
  fails 2 'no cluster' latcrypt proxy --replicas 3
  fails 2 "--retain*not '30'" latcrypt proxy --retain 30
  fails 2 "'a.b' cannot name a channel" latcrypt proxy --channel a.b
  fails 2 "--since*not '2023-02-30'" latcrypt search -k ana.key --since 2023-02-30
  fails 2 '--where: *legal' latcrypt search -k ana.key --where legl
  fails 2 'org.key: *master key' latcrypt subscribe -k org.key
  fails 2 'legal' latcrypt publish -p org.pub -A legl memo
  fails 1 'missing.pem: No such file' latcrypt search -k ana.key --tls-ca missing.pem
}

@test "the benchmark delivers every message" {
  latcrypt bench pubsub --quick --runs 1 --json |
    jq -e '[.results[] | select(.checked) | .op] | length == 6 and index("delay-p99")'
}

@test "lines in UTF-16 are refused, and a search that finds nothing says so" {
  serve
  fails 2 'UTF-16' latcrypt publish -p org.pub -A legal --lines <(printf '\xFF\xFEa\0\n\0b\0')
  run -0 latcrypt search -v -k ana.key
  [[ $output == *'no stored message'* ]]
}
