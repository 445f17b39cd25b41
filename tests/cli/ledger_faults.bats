#!/usr/bin/env bats
# The verbs that keep a ledger: killed or out of space at each write, and run side by side.
# shellcheck disable=SC2317  # sweep and together call the functions that a test gives them.

load helpers
load ledger

setup_file() {
  enter_fixtures
  make_firm
}

# sweep FAULT CHECK COMMAND... injects the fault into each call that changes the disk, in turn, and then runs CHECK, with the
# command's exit code in $code. Each run starts in a copy of this folder.
sweep() {
  local call when faults=0 start=$PWD
  for call in write fsync linkat rename mkdir; do
    for ((when = 1; ; when++)); do
      rm -rf "$start.try"
      cp -a "$start" "$start.try"
      cd "$start.try" || return
      code=0
      ASAN_OPTIONS=detect_leaks=0 strace -o "$start.trace" -e "trace=$call" -e "inject=$call:$1:when=$when" "${@:3}" 2>/dev/null || code=$?
      grep -qE 'INJECTED|killed by' "$start.trace" || break
      echo "$1 at $call $when: exit $code"
      [[ $code =~ ^(0|1|137)$ ]]
      "$2" "${@:3}"
      faults=$((faults + 1))
    done
  done
  cd "$start" || return
  ((faults >= 4))
}

both_sweeps() {
  sweep signal=KILL "$@"
  sweep error=ENOSPC "$@"
}

@test "a key is never out without its entry, and no serial is issued twice" {
  check() {
    [[ -e cy.key || $code != 0 ]]
    latcrypt keygen -k org.key --holder di --policy hr -o di.key
    [[ ! -e cy.key ]] || prints '[2,3]' echo "[$(shown cy.key .serial),$(shown di.key .serial)]"
  }
  both_sweeps check latcrypt keygen -k org.key --holder cy --policy hr -o cy.key
}

@test "a write that stops within a line is taken back" {
  cp org.ledger before
  fails 1 'org.ledger: File too large' prlimit --fsize=$(($(wc -c <before) + 30)) latcrypt keygen -k org.key --policy hr -o /dev/null
  cmp before org.ledger
}

@test "an interrupted revoke undoes nothing, and is finished by repeating it" {
  latcrypt revoke -k org.key --holder ana
  check() {
    state=$(shown org.pub '[.revision, .revoked]')
    [[ $state == '[2,[0,1]]' || ($state == '[1,[0]]' && $code != 0) ]]
    "$@"
    prints '[2,[0,1]]' shown org.pub '[.revision, .revoked]'
  }
  both_sweeps check latcrypt revoke -k org.key --holder bob
}

@test "an interrupted extension leaves one master key that issues, and is finished by repeating it" {
  latcrypt revoke -k org.key --holder bob
  check() {
    [[ ! -e org2.key ]] || run -2 latcrypt revoke -k org.key --serial 0
    "$@"
    latcrypt inspect "${*: -1}.pub" | grep -cxE 'revoked: 1|attribute_bits: 3' | grep -x 2
    latcrypt keys -k "${*: -1}.key" | grep 'bob.*revoked'
  }
  sweep signal=KILL check latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,audit --force -o org2
  sweep error=ENOSPC check latcrypt setup kpabe-compact --extend org.key --attributes hr,legal,audit -o org
}

@test "a rotation writes all or nothing, and is finished by repeating it" {
  latcrypt revoke -k org.key --holder bob
  before=$(find . | sort)
  check() {
    [[ $code != 1 ]] || prints "$before" sort < <(find .)
    if [[ ! -e next.pub ]]; then
      ((code != 0))
      "$@"
      prints '' find . -name '.latcrypt*'
    fi
    head -qn 1 next.pub next.key next.ledger keys/ana.key | jq -se 'map(.authority) | length == 4 and (unique | length == 1)'
  }
  both_sweeps check latcrypt rotate -k org.key -o next --output-dir keys
}

@test "a rotation that fails under --force puts back what it replaced" {
  latcrypt rotate -k org.key -o next --output-dir keys
  before=$(cksum next.* keys/*)
  for when in 3 8 10; do
    fails 1 'Input/output' with_faults "rename:error=EIO:when=$when" latcrypt rotate -k org.key -o next --output-dir keys --force
    prints "$before" cksum next.* keys/*
  done
}

# together COMMAND runs it for the numbers 1 to 4 at once.
together() {
  local number pid pids=()
  for number in 1 2 3 4; do
    "$1" "$number" 3>&- &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid"; done
}

@test "runs side by side share no serial and lose no revocation" {
  latcrypt setup ibe -o id
  issue() {
    with_faults linkat:delay_enter=100000 latcrypt keygen -k id.key --holder same --id same -o "id$1.key"
    with_faults fsync:delay_enter=50000 latcrypt keygen -k org.key --holder "h$1" --policy hr -o "$1.key"
  }
  together issue
  prints $'0\n1\n2\n3' sort < <(for key in id?.key; do shown "$key" .serial; done)
  prints $'2\n3\n4\n5' sort < <(for key in ?.key; do shown "$key" .serial; done)
  revoke() { with_faults rename:delay_enter=$(((5 - $1) * 50000)) latcrypt revoke -k org.key --holder "h$1"; }
  together revoke
  prints '[4,[2,3,4,5]]' shown org.pub '[.revision, .revoked]'

  rotate() { ! latcrypt rotate -k org.key -o next --output-dir keys || echo "$1" >>winners; }
  together rotate
  prints 1 wc -l <winners
  opens keys/bob.key next.pub -A legal
}
