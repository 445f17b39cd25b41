#!/usr/bin/env bats
# bench --paper. Nothing here depends on how long an operation takes.

load helpers

# paper FILTER ARGUMENT... applies a jq filter to a report.
paper() {
  latcrypt bench --paper --runs 1 --json "${@:2}" | jq --compact-output --raw-output "$1"
}

@test "every suite has quick rows, which are checked and use at least the paper's modulus" {
  paper . --quick >report.json
  prints '["cpabe","gpv","ibe","ipfe","kpabe","pre-bv","pre-gsw","ring"]' \
    jq -c '[.results[].scheme] | unique' report.json
  prints true jq '.skipped == [] and all(.results[]; .checked and .params.log_q >= .params.paper_log_q)' report.json
}

@test "a row cites its paper's tables" {
  prints '[["VII","Titan X",0.53],["VII","Titan Xp",0.36],["II","Core i7-4720HQ",311]]' \
    paper '.results[].published | map([.table, .hardware, .ms])' kpabe --op eval-changing --case paper=gpu,attributes=2
}

@test "--svg and --compare keep a row's published times" {
  paper . kpabe --op eval-changing --case paper=gpu,attributes=2 --svg chart.svg >report.json
  prints $'360 us on Titan Xp: table VII\n530 us on Titan X: table VII\n311 ms on Core i7-4720HQ: table II' \
    grep -oP '(?<=<title>).*: table \w+' chart.svg
  latcrypt bench --compare report.json | grep -F 'published: 360 us on Titan Xp'
}

@test "a tree of two levels decrypts under a fixed and a changing policy" {
  prints '[["encrypt",true],["eval-changing",true],["eval-fixed",true]]' \
    paper '.results | map([.op, .checked])' kpabe --case paper=pubsub,attributes=4
}

@test "the noise after a gate is near the paper's estimate" {
  prints true paper '.results[].log2_noise | .measured - .published_signed_digits | fabs < 0.5' kpabe --case level=1
}

@test "a modulus that cannot decrypt is raised, and the table says so" {
  run -0 latcrypt bench --paper pre-bv --op reencrypt --case n=512 --runs 1
  [[ $output == *"(log q 2"?" for the paper's 18) published: "*" on GTX 1050"* ]]
}

@test "a row that is far too large is listed as skipped" {
  prints '[0,["eval-changing"]]' paper '[(.results | length), [.skipped[].op]]' \
    kpabe --op eval-changing --case paper=gpu,attributes=1024 --max-seconds 1 --backend reference
}

@test "the papers' cases are apart from ours" {
  fails 2 'no benchmark has' latcrypt bench --paper kpabe --case attributes=32
  fails 2 'no benchmark has' latcrypt bench kpabe --case paper=gpu,attributes=2
}
