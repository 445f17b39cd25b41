#!/usr/bin/env bats
# A running publisher follows the revocations in its public key.

load helpers
load broker
load ledger

setup_file() {
  enter_fixtures
  make_firm
}

# sent TEXT COUNT prints a line for the publisher, and waits until the broker has that many batches.
sent() {
  sleep 0.3
  echo "$1"
  eventually stream_has log ".state.messages == $2"
}

@test "a revocation applies to the next message, and an old or missing public key does not undo it" {
  start_broker
  start_ready proxy proxy
  cp org.pub old.pub
  {
    sent before 1
    latcrypt revoke -k org.key --holder bob
    sent revoked 2
    rm org.pub
    sent missing 3
    cp old.pub org.pub
    sent restored 4
  } | latcrypt publish -p org.pub -A legal --lines 2>warnings
  prints $'before\nrevoked\nmissing\nrestored' latcrypt search -k ana.key
  prints before latcrypt search -k bob.key
  prints 1 grep -c 'warning: org.pub' warnings
  stream_has pieces '.state.messages == 2'
}

@test "a publisher stops when its public key becomes another authority's" {
  start_broker
  latcrypt rotate -k org.key -o next --output-dir keys
  lines() {
    sent before 1
    mv next.pub org.pub
    sleep 0.3
    echo after
  }
  fails 7 "another authority*stored before that: 1" latcrypt publish -p org.pub -A legal --lines < <(lines)
}
