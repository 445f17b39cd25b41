#!/usr/bin/env bats
# tests/frozen/pre-checked holds re-encryption files whose coins derive from their seed. Decryption repeats those coins,
# so a change in any bit of them fails here. Never replace a file. The keys are those of tests/frozen/pre.
#
# flooded.lc, compact.lc and gsw.lc have made no hop. compact-hopped.lc was re-encrypted by a release that does not know
# the mark, and kept it.

load helpers

MESSAGE='Frozen for every later release.'

setup() {
  cd "$ROOT/tests/frozen" || return
}

@test "a marked file of each set passes the exact check on each back end" {
  for backend in cpu reference; do
    for key in flooded-next compact gsw-next; do
      prints "$MESSAGE" latcrypt decrypt --backend "$backend" --checked-only -k "pre/$key.key" "pre-checked/${key%-next}.lc"
    done
  done
}

@test "a marked file that has made a hop opens, but not under --checked-only" {
  prints "$MESSAGE" latcrypt decrypt -k pre/compact.key pre-checked/compact-hopped.lc
  fails 2 'has been re-encrypted' latcrypt decrypt --checked-only -k pre/compact.key pre-checked/compact-hopped.lc
}

@test "an unmarked file opens, but not under --checked-only" {
  latcrypt decrypt -k pre/compact.key pre/two-chunks.lc >/dev/null
  fails 2 'did not mark it' latcrypt decrypt --checked-only -k pre/compact.key pre/two-chunks.lc
}
