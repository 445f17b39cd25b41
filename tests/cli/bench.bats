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
}

# report 'OP MIN MEDIAN SPREAD RUNS'... prints a made-up report, with no field that the first release lacked.
report() {
  jq -n '{format: 1, machine: {cpu: "Abacus"}, results: [$ARGS.positional[] | split(" ") | .[1:] |= map(tonumber) |
    {scheme: "ring", op: .[0], case: "c", backend: "cpu", threads: 1, checked: true,
     min_ms: .[1], median_ms: .[2], spread: .[3], runs: .[4]}]}' --args "$@"
}

ratios() { latcrypt bench --compare "$@" | awk '$1 == "ring" { print $2, $8 }' | paste -sd ' '; }

@test "--compare joins on scheme, op and case, and divides the times" {
  jq '.results[] += {median_ms: 6, min_ms: 6, runs: 3}' plain.json >a.json
  jq '.results[] += {median_ms: 1.5, min_ms: 1.5, runs: 3} | .results[0].case = "other"' plain.json >b.json
  run -0 latcrypt bench --compare a.json b.json --svg chart.svg
  grep -E '^ring +multiply +n=2048,primes=2 +6.00 ms +1.50 ms +4.00x$' <<<"$output"
  grep -E '^ring +ntt +n=2048,primes=2 +6.00 ms +- +-$' <<<"$output"
  [[ $(grep -c '<circle' chart.svg) == 6 ]]
}

@test "a ratio within the spread is marked, and so is one from too few runs" {
  report 'apart 19 20 0.1 7' 'wide 19 20 0.1 7' 'loaded 9 20 0.1 7' 'close 10.3 10.4 0.01 7' 'once 20 20 0 1' >a.json
  report 'apart 9 10 0.1 7' 'wide 9 10 0.95 7' 'loaded 9 10 0.1 7' 'close 9.9 10 0.01 7' 'once 9 10 0.1 7' >b.json
  prints 'apart 2.00x wide ~2.00x loaded ~2.00x close 1.04x once ?2.00x' ratios a.json b.json --svg chart.svg
  prints 'apart 0.50x wide ~0.50x loaded ~0.50x close 0.96x once ?0.50x' ratios b.json a.json
  prints '2.00x ~2.00x ~2.00x 1.04x ?2.00x' paste -sd ' ' <(grep -oP '(?<=>)[~?]?[0-9.]+x(?=<)' chart.svg)
}

@test "the chart draws the spread from the minimum to an interquartile range above the median" {
  report 'op 1 10 9 7' >a.json
  latcrypt bench --compare a.json --svg chart.svg
  # The axis has three decades in 620 pixels, so the line runs for a third of that on each side of the dot.
  # shellcheck disable=SC2016
  prints '207 207' awk -F '"' '/class="spread"/ { low = $4; high = $6 }
    /<circle/ && low { printf "%.0f %.0f\n", $2 - low, high - $2 }' chart.svg
}

@test "a spread that is missing or absurd still compares" {
  report 'bare 1 20 0 7' 'negative -1 20 -5 7' 'huge 1e300 20 1e308 7' | jq 'del(.results[0] | .min_ms, .spread, .runs)' >a.json
  report 'bare 9 10 0.1 7' 'negative 9 10 0.1 7' 'huge 29 40 0.1 7' >b.json
  prints 'bare ?2.00x negative 2.00x huge ~0.50x' ratios a.json b.json --svg chart.svg
  run -1 grep -wE 'nan|inf' chart.svg
}

@test "--compare keeps the published times, from whichever report has them" {
  report 'op 9 10 0.1 7' >a.json
  jq '.results[0].published = [{paper: "P", table: "II", hardware: "Slow", ms: 5000},
    {paper: "<P>", table: "VII", hardware: "Fast\u001b", ms: 0.25}]' a.json >b.json
  run -0 latcrypt bench --compare a.json b.json --svg chart.svg
  [[ $output == *'~1.00x  published: 250 us on Fast?' ]]
  grep -F '<title>5.00 s on Slow: table II of P</title>' chart.svg
  grep -F '<title>250 us on Fast?: table VII of &lt;P&gt;</title>' chart.svg
  grep -F '>100 us<' chart.svg
  grep -F '>10 s<' chart.svg
}

@test "--svg draws a run, and its path is checked before the run" {
  latcrypt bench ring --case n=2048,primes=2 --runs 1 --svg chart.svg --json | jq -e '.results | length == 2'
  prints 2 grep -c 'class="spread"' chart.svg
  fails 1 'missing' latcrypt bench --svg missing/chart.svg
  fails 2 'same file' latcrypt bench ring --svg chart -o ./chart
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
