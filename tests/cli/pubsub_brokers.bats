#!/usr/bin/env bats
# Brokers that refuse, fill up, fall silent, or have been tuned by an operator.

load helpers
load broker

setup_file() {
  enter_fixtures
  make_office
}

# start_account LIMITS starts a broker whose one account has these limits on JetStream.
start_account() {
  printf '%s\n' "accounts { A { users: [{user: a, password: a}], jetstream { $1 } } }" 'no_auth_user: a' >account.conf
  start_broker --config account.conf
}

# tune STREAM JQ_FILTER changes a stream's configuration, as an operator would.
tune() {
  local name=latcrypt_v1_default_$1
  jetstream broker "STREAM.UPDATE.$name" "$(jetstream broker "STREAM.INFO.$name" | jq -ca ".config | $2")" | jq -e .config
}

@test "an account that requires a size says so, and --max-gb gives one" {
  start_account 'max_bytes_required: true'
  fails 5 'refuses: *max bytes*--max-gb' timeout 20 latcrypt proxy
  fails 5 'refuses: *max bytes*--max-gb' timeout 20 latcrypt publish -p org.pub -A legal memo
  start_ready proxy proxy --max-gb 0.5
  stream_has log '.config.max_bytes == 247500000'
  for text in one two; do
    send "$text"
    prints "$text" latcrypt subscribe -k ana.key --durable desk --from-start --count 1
  done
}

@test "an account with too few streams says so" {
  start_account 'max_streams: 2'
  fails 5 'refuses: *number of streams*three' timeout 20 latcrypt proxy
  fails 5 'refuses: *number of streams*three' timeout 20 latcrypt publish -p org.pub -A legal memo
}

@test "a full account or store refuses publishers and positions, and what it holds can be read" {
  head -c 3000000 /dev/zero >long
  for limit in account server; do
    rm -rf store
    if [[ $limit == account ]]; then
      start_account 'max_file: 2MB'
    else
      echo 'jetstream { max_file_store: 2MB }' >server.conf
      start_broker --config server.conf
    fi
    start_ready proxy proxy
    send kept
    fails 5 'refuses: *resource' timeout 20 latcrypt publish -p org.pub -A legal long
    prints kept latcrypt search -k ana.key
    [[ $limit == account ]] ||
      fails 5 'position was not saved*refuses' timeout -s KILL 20 latcrypt subscribe -k ana.key --durable desk
    crash proxy
    crash broker
  done
}

@test "a channel at its --max-gb refuses new messages, and drops no old one" {
  start_broker
  start_ready proxy proxy --max-gb 0.02
  head -c 6000000 /dev/zero >long
  latcrypt publish -p org.pub -A legal long
  fails 5 'refuses: *maximum bytes*--max-gb' timeout 20 latcrypt publish -p org.pub -A legal long
  fails 2 'would lose messages' timeout 20 latcrypt proxy --max-gb 0.01
  start_ready plain proxy
  stream_has pieces '.config.max_bytes == 9900000'
  start_ready unlimited proxy --max-gb 0
  latcrypt publish -p org.pub -A legal long
  prints 12000002 wc -c < <(latcrypt search -k ana.key)
  for size in 0.001 -1 1GB nan ''; do fails 2 '--max-gb' timeout 20 latcrypt proxy --max-gb "$size"; done
}

@test "--retain keeps what an operator has tuned" {
  start_broker
  send kept
  tune log '.description = "a \"tuned\" log" | .duplicate_window = 600e9 | .max_msgs = 5000'
  before=$(jetstream broker STREAM.INFO.latcrypt_v1_default_log | jq -c .config)
  start_ready proxy proxy --retain 1h
  stream_has log ".config == ($before | .max_age = 3600e9)"
  prints kept latcrypt search -k ana.key
}

@test "proxy --store has each message synced where the server can do that" {
  # This stands in for a server that knows the setting: it notes its configuration, and runs the real one without it.
  mkdir bin
  cat >bin/nats-server <<EOF
#!/bin/bash
[[ \$1 != -t ]] || exit 0
[[ \${*: -2:1} != --config ]] || { cp "\${*: -1}" given.conf && set -- "\${@:1:\$#-2}"; }
exec $(command -v nats-server) "\$@"
EOF
  chmod +x bin/nats-server
  PATH=$PWD/bin:$PATH start_ready proxy proxy --store store --port 0
  grep 'sync_interval: always' given.conf
}

# start_silent NAME JSON_MEMBERS starts a server on loopback that greets one client, and then says nothing.
start_silent() {
  start "$1" python3 -c '
import socket, sys, time
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
client, _ = server.accept()
client.sendall(b"INFO {%s}\r\n" % sys.argv[1].encode())
time.sleep(100)' "$2"
  eventually has_lines 1 "$1.out"
}

@test "a broker that falls silent after its greeting is given up" {
  start_silent tls '"max_payload": 1048576, "tls_required": true'
  start_silent plain '"max_payload": 1048576'
  for server in tls plain; do start "$server-client" latcrypt proxy --broker "nats://127.0.0.1:$(<"$server.out")"; done
  for server in tls plain; do
    code=0
    finish "$server-client" || code=$?
    ((code == 5))
    grep -i 'cannot reach.*timeout' "$server-client.log"
  done
}
