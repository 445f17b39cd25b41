#!/usr/bin/env bats
# The benchmarks' selection and reports. Nothing here depends on how long an operation takes.

load helpers

setup_file() {
  enter_fixtures
  latcrypt bench --quick --runs 1 --json -o all.json
  latcrypt bench ring --case n=2048,primes=2 --runs 1 --backend reference --json -o plain.json
}

@test "--quick checks every result, and gives each the promised fields" {
  jq -e '.format == 1 and (.machine | has("cpu") and has("instruction_set") and has("compiler") and has("version"))
    and all(.results[]; .checked and (.runs == 1 or (.op | endswith("delay"))) and .min_ms > 0 and .median_ms >= .min_ms and .threads >= 1
      and .backend == "cpu" and .scheme and .op and .case and .params)' all.json
  jq -e 'all(.results[] | select(.scheme == "ring" or .scheme == "kpabe"); .floor_ms > 0)' all.json
}

@test "--quick has the ring product, and KP-ABE up to 128 attributes" {
  jq -e 'any(.results[]; .scheme == "ring" and .op == "multiply" and .case == "n=2048,primes=2")' all.json
  prints '[2,8,32,128]' jq -c '[.results[] | select(.op == "eval-fixed").case[11:] | tonumber]' all.json
  prints 'setup keygen encrypt eval-changing eval-fixed decrypt decrypt-trusted' \
    jq -r '[.results[] | select(.scheme == "kpabe" and .case == "attributes=2").op] | join(" ")' all.json
}

@test "--quick has kpabe-compact at 128 attributes, within its size" {
  jq -e '[.results[] | select(.scheme == "kpabe-compact" and .case == "attributes=128")]
    | map(.op) == ["setup", "keygen", "encrypt", "decrypt", "encrypt-batch", "decrypt-batch"] and .[2].bytes < 290000' all.json
}

@test "--op, --case and --runs select, and CSV quotes the case" {
  latcrypt bench ring --op ntt --case n=2048,primes=2 --runs 3 --threads 1 --csv >one.csv
  [[ $(wc -l <one.csv) == 2 ]]
  [[ $(tail -1 one.csv) == 'ring,ntt,"n=2048,primes=2",cpu,1,'*,3,true,* ]]
}

@test "a selection of nothing is refused" {
  fails 2 "no suite 'rong'*ring" latcrypt bench rong
  fails 2 'no benchmark has' latcrypt bench ring --op ntt --case n=7
  fails 2 '--svg needs --compare' latcrypt bench --svg chart.svg
}

@test "--compare joins on scheme, op and case, and divides the times" {
  jq '.results[].median_ms = 6' plain.json >a.json
  jq '.results[].median_ms = 1.5 | .results[0].case = "other"' plain.json >b.json
  run -0 latcrypt bench --compare a.json b.json --svg chart.svg
  grep -E '^ring +multiply +n=2048,primes=2 +6.00 ms +1.50 ms +4.00x$' <<<"$output"
  grep -E '^ring +ntt +n=2048,primes=2 +6.00 ms +- +-$' <<<"$output"
  [[ $(grep -c '<circle' chart.svg) == 6 ]]
}

@test "a report's text stays text, in the table and in the chart" {
  jq '.results[0].case = "<script>&\u001b[2J"' plain.json >odd.json
  run -0 latcrypt bench --compare odd.json --svg chart.svg
  [[ $output == *'<script>&?[2J'* ]]
  grep -F '&lt;script&gt;&amp;?[2J' chart.svg
}

@test "what is not a report is refused by name" {
  echo '{"format": 1, "machine": {}, "results": [{"op": 3}]}' >bad.json
  fails 2 'bad.json: not a report' latcrypt bench --compare plain.json bad.json
  head -c 100000 /dev/zero | tr '\0' '[' >deep.json
  fails 2 'deep.json: *too deeply' latcrypt bench --compare deep.json
  fails 2 '1 to 8 reports' latcrypt bench --compare
}
