#!/usr/bin/env bats
# scripts/gpu-check, in a staged folder whose programs are stand-ins.

load helpers

# stand_in NAME SCRIPT
stand_in() {
  printf '#!/bin/sh\n%s\n' "$2" >"build/gpu/bin/$1"
  chmod +x "build/gpu/bin/$1"
}

setup_file() {
  enter_fixtures
  mkdir -p build/gpu/bin scripts
  cp "$ROOT/scripts/gpu-check" build/gpu
  stand_in test_cuda_card 'echo All tests passed'
  stand_in latcrypt 'echo "{\"results\": [{\"median_ms\": 2, \"unhashed_ms\": 0.4}]}"'
}

@test "KP-ABE is timed first, with and without hashing, against its limits" {
  run -0 build/gpu/gpu-check --only 'target|conformance cuda' -o report.json
  [[ ${lines[1]} == 'target kpabe encrypt'*'0.4 ms, within the limit of 0.5 ms; 2 ms with hashing' ]]
  [[ ${lines[3]} == 'target kpabe eval-fixed'*OVER* ]]
  jq -e '.passed and .steps[-1].name == "conformance cuda"' report.json
}

@test "the manual gives each target's command" {
  run -0 python3 -B -c 'import runpy, sys
for flags, _ in runpy.run_path(sys.argv[1])["TARGETS"].values(): print(flags)' build/gpu/gpu-check
  ((${#lines[@]} == 10))
  for flags in "${lines[@]}"; do grep -qF -- "\`$flags\`" "$ROOT/docs/gpu.md"; done
}

@test "a hung step keeps its output, and the next one still runs" {
  stand_in latcrypt 'echo got this far >&2; sleep 600'
  run -1 build/gpu/gpu-check --only 'target transform|conformance cuda' --step-seconds 2 -o report.json
  jq -e '.steps | map(.passed) == [true, false, true]' report.json
  jq -e '.steps[1] | (.error | endswith("out of time")) and .output == "got this far\n"' report.json
}

@test "only a missing card gives exit 5" {
  stand_in latcrypt 'exit 5'
  stand_in test_cuda_card 'echo wrong answer in its self-test; exit 1'
  run -1 build/gpu/gpu-check --only transform -o report.json
  stand_in test_cuda_card 'echo no card to test; exit 5'
  run -5 build/gpu/gpu-check -o report.json
  jq -e '.steps | length == 1' report.json
}

@test "a finding of compute-sanitizer fails the check" {
  stand_in compute-sanitizer 'echo "$*"; case "$*" in *racecheck*--error-exitcode\ 1*) exit 1 ;; esac'
  PATH=$PWD/build/gpu/bin:$PATH run -1 build/gpu/gpu-check --only sanitizer -o report.json
  jq -e '[.steps[] | select(.passed | not).name] == ["sanitizer racecheck"]' report.json
}

@test "a checkout that came with build/gpu alone builds nothing" {
  cp "$ROOT/scripts/gpu-check" scripts
  touch scripts/gpu-stage
  run -0 scripts/gpu-check --only card -o report.json
  run -2 scripts/gpu-check --only nothing
}
