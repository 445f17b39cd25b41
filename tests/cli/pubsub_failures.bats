#!/usr/bin/env bats
# Processes die or stall in mid-stream. Nothing may be lost, doubled or reordered.

load helpers
load broker

setup_file() {
  enter_fixtures
  make_office
}

# Publishes 1, 2, 3, ... without a pause longer than 10 ms, until end_stream.
start_stream() {
  start publisher latcrypt publish -p org.pub -A legal --lines --envelope-seconds 1 <(numbers 3>&-)
}

numbers() {
  local next
  for ((next = 1; next < 1000000; next += 20)); do
    seq "$next" $((next + 19)) | tee -a sent || return
    [[ ! -e enough ]] || return 0
    sleep 0.01
  done
}

# Waits until the subscriber has something that was sent after this call.
flows() {
  eventually test -s sent
  eventually has_lines $(($(wc -l <sent) + 40)) ana.out
}

end_stream() {
  touch enough
  finish publisher
  eventually grep -qx "$(tail -1 sent)" ana.out
}

received_exactly() {
  end_stream
  cmp sent ana.out
  latcrypt search -k ana.key | cmp - sent
}

serve_stream() {
  start_ready proxy proxy -v "$@"
  start_ready ana subscribe -k ana.key --durable desk
  start_stream
  flows
}

@test "publishing needs no proxy, and the only proxy may be killed" {
  start_broker
  send before --channel fresh
  start_ready fresh proxy --channel fresh
  prints before latcrypt search -k ana.key --channel fresh

  serve_stream
  crash proxy
  eventually has_lines $(($(wc -l <sent) + 200)) sent
  start_ready proxy proxy
  flows
  received_exactly
}

@test "another proxy takes over from one that hangs, and from one that is killed" {
  start_broker
  serve_stream
  start_ready second proxy -v
  # The policy falls to either, so each takes its turn.
  for name in proxy second; do
    send_signal STOP "$name"
    flows
    send_signal CONT "$name"
  done
  for name in proxy second; do
    crash "$name"
    flows
    start_ready "$name" proxy
  done
  received_exactly
}

@test "the broker is killed" {
  start_broker
  serve_stream
  for _ in 1 2; do
    crash broker
    start_broker
    flows
  done
  received_exactly
}

@test "a durable subscriber repeats nothing after a stop, and loses nothing when it is killed" {
  start_broker
  serve_stream
  send_signal TERM ana
  finish ana
  start_ready ana subscribe -k ana.key --durable desk
  flows
  crash ana
  mv ana.out first.out
  cmp first.out <(head -c "$(wc -c <first.out)" sent)

  start_ready ana subscribe -k ana.key --durable desk
  end_stream
  resumed=$(head -1 ana.out)
  ((resumed > 40 && resumed <= $(wc -l <first.out) + 1))
  tail -n "+$resumed" sent | cmp - ana.out

  latcrypt keygen -k org.key --policy legal -o bo.key
  prints 1 latcrypt subscribe -k bo.key --durable desk --from-start --count 1
}

# store_with_header SUBJECT HEADER BODY
store_with_header() {
  local head=$'NATS/1.0\r\n'$2$'\r\n\r\n'
  nats_says broker '{"headers":true}' "HPUB latcrypt.v1.default.$1 ${#head} $((${#head} + ${#3}))" "$head$3" >/dev/null
}

# Prints 1, 2, 3, ... for a publisher, and before each next one stores junk with a header on that publisher's subject.
lines_among_headers() {
  local count=1 header body subject
  echo 1
  eventually has_lines 1 ana.out
  subject=log.$(latcrypt search -k ana.key --json | jq -r '.publisher[:4]')
  for header in 'Nats-Sequence: '{900,1,x} 'Nats-Stream: x' 'Nats-Time-Stamp: '{x,2001-01-01T00:00:00Z} \
    'Nats-Subject: x' 'Status: '{404,408,503} 'no colon'; do
    for body in '' junk; do store_with_header "$subject" "$header" "$body"; done
    eventually stream_has log ".state.last_seq == $((3 * count))"
    echo $((++count))
    eventually has_lines "$count" ana.out
  done
}

@test "a stored message's own headers neither stall a channel nor hide a batch" {
  start_broker
  start_ready proxy proxy
  start_ready ana subscribe -k ana.key
  lines_among_headers | latcrypt publish -p org.pub -A legal --lines
  seq 12 | cmp - ana.out
  latcrypt search -k ana.key --since 1h | cmp - ana.out
}

@test "a slow subscriber holds up nobody, and misses nothing" {
  start_broker
  start_ready proxy proxy
  seq -f %0100g 50000 >sent
  latcrypt publish -p org.pub -A legal --lines sent
  latcrypt subscribe -k ana.key --from-start --count 50000 | {
    read -r first
    latcrypt search -k ana.key | cmp - sent
    echo "$first"
    cat
  } | cmp - sent
}

@test "a subscriber whose reader has stalled stops when it is told to, and loses nothing" {
  if SANITIZER=thread sanitized; then skip "TSan holds a signal back until the blocked write returns"; fi
  start_broker
  start_ready proxy proxy
  # No pipe holds this one message.
  seq -f %0100g 15000 >sent
  latcrypt publish -p org.pub -A legal sent
  mkfifo ana.out
  exec {pipe}<>ana.out
  start_ready ana subscribe -k ana.key --durable desk --from-start
  read -r -t 30 -u "$pipe"
  send_signal TERM ana
  finish ana
  latcrypt subscribe -k ana.key --durable desk --count 1 | cmp - sent
}

@test "an evaluation that outlasts the subscriber's requests is done once" {
  start_broker
  start_ready proxy proxy -v --backend reference --threads 1
  latcrypt setup kpabe --attributes "$(seq -s, -f a%g 32)" -o wide
  latcrypt keygen -k wide.key --policy "8 of ($(seq -s, -f a%g 32))" -o reader.key
  seq 3 | latcrypt publish -p wide.pub --lines -Aa{25..32}
  prints $'1\n2\n3' latcrypt search -k reader.key
  prints 1 grep -c 'evaluated an envelope' proxy.log
}

# start_node NAME
start_node() {
  start_server "$1" --jetstream --store_dir "$1.store" --server_name "$1" --cluster_name test \
    --cluster "nats://127.0.0.1:$(<"$1.route")" --routes "$(sed 's,^,nats://127.0.0.1:,' ./*.route | paste -sd,)"
}

@test "the leading node of a cluster of three is killed" {
  # Each port is held by a server of ours until all three are known.
  for node in a b c; do start_server "hold-$node" && cp "hold-$node.port" "$node.route"; done
  for node in a b c; do crash "hold-$node"; done
  for node in a b c; do start_node "$node"; done
  LATCRYPT_BROKER=$(sed 's,^,nats://127.0.0.1:,' {a,b,c}.port | paste -sd,)
  export LATCRYPT_BROKER
  serve_stream --replicas 3
  eventually stream_has log '.config.num_replicas == 3 and all(.cluster.replicas[]; .current)' a
  crash "$(jetstream a STREAM.INFO.latcrypt_v1_default_log | jq -r .cluster.leader)"
  flows || flows
  received_exactly
}
