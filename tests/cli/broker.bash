# shellcheck shell=bash
# Brokers, proxies and subscribers in the background. Each test starts its own on loopback, and ends them by their ids.

PATH=$PATH:/usr/sbin
# This is no URL, so whatever the user has set, no command finds a broker that the test did not start.
export LATCRYPT_BROKER=,

# start NAME COMMAND... appends its output to NAME.out, and writes its errors to NAME.log and its id to NAME.pid.
start() {
  : >"$1.log"
  "${@:2}" >>"$1.out" 2>>"$1.log" 3>&- &
  echo $! >"$1.pid"
}

# start_ready NAME VERB FLAG... starts a proxy or subscriber, and waits until it says so.
start_ready() {
  start "$1" latcrypt "${@:2}"
  eventually grep -qx ready "$1.log"
}

# finish NAME waits for it, and returns its exit code.
finish() {
  local pid
  pid=$(<"$1.pid")
  eventually has_ended "$pid" || return
  rm "$1.pid"
  wait "$pid"
}

has_ended() {
  ! kill -0 "$1" 2>/dev/null
}

send_signal() {
  kill "-$1" "$(<"$2.pid")"
}

crash() {
  send_signal KILL "$1" 2>/dev/null || true
  finish "$1" 2>/dev/null || true
}

teardown() {
  local file
  for file in *.pid; do
    [[ ! -f $file ]] || crash "${file%.pid}"
  done
  [[ -n ${BATS_TEST_COMPLETED:-} ]] || tail -n 5 ./*.log
}

# start_server NAME FLAG... starts a nats-server, on the port that NAME had before or else a free one.
start_server() {
  local port=-1
  [[ ! -f $1.port ]] || port=$(<"$1.port")
  start "$1" nats-server --addr 127.0.0.1 --port "$port" "${@:2}"
  eventually grep -q 'Server is ready' "$1.log"
  sed -n 's/.*Listening for client connections on .*://p' "$1.log" >"$1.port"
  LATCRYPT_BROKER=nats://127.0.0.1:$(<"$1.port")
}

start_broker() {
  start_server broker --jetstream --store_dir store "$@"
}

# nats_says SERVER CONNECT_JSON LINE... speaks the protocol itself, and prints the answers up to the first PONG.
nats_says() {
  local socket line
  exec {socket}<>"/dev/tcp/127.0.0.1/$(<"$1.port")"
  printf '%s\r\n' "CONNECT $2" "${@:3}" PING >&"$socket"
  while read -r -t 30 -u "$socket" line && [[ $line != PONG* ]]; do
    echo "$line"
  done
  exec {socket}>&-
}

# jetstream SERVER API [BODY] prints the reply to a request such as STREAM.INFO.name.
jetstream() {
  local socket line body=${3:-}
  exec {socket}<>"/dev/tcp/127.0.0.1/$(<"$1.port")"
  printf '%s\r\n' 'CONNECT {"verbose":false}' "SUB test.$BASHPID 1" "PUB \$JS.API.$2 test.$BASHPID ${#body}" "$body" >&"$socket"
  while read -r -t 5 -u "$socket" line && [[ $line != '{'* ]]; do :; done
  exec {socket}>&-
  echo "$line"
}

# stream_has STREAM JQ_CONDITION [SERVER]
stream_has() {
  jetstream "${3:-broker}" "STREAM.INFO.latcrypt_v1_default_$1" | grep '^{' | jq -e "$2" >/dev/null
}

has_lines() {
  (($(wc -l <"$2") >= $1))
}

# send TEXT FLAG... publishes one message that ana.key opens.
send() {
  echo "$1" | latcrypt publish -p org.pub -A legal "${@:2}"
}
