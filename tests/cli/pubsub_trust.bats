#!/usr/bin/env bats
# Signed publishers, TLS, credentials, and the permissions that we ship.

load helpers
load broker

setup_file() {
  enter_fixtures
  make_office
}

@test "--from accepts only the publishers that it names" {
  start_broker
  start_ready proxy proxy
  for name in one two three; do
    latcrypt setup gpv -o "$name"
    send "$name" --sign "$name.key"
  done
  send unsigned
  prints $'one\ntwo\nthree\nunsigned' latcrypt search -k ana.key
  prints $'one\nthree' latcrypt search -k ana.key --from three.pub --from one.pub 2>skipped
  prints 2 grep -c skipped skipped
  latcrypt subscribe -k ana.key --from two.pub --from-start --count 1 --json |
    jq -e --arg key "$(latcrypt inspect --json two.pub | jq -r .fingerprint)" '.text == "two\n" and .signer == $key'
  fails 2 'org.pub: *gpv' latcrypt search -k ana.key --from org.pub
  fails 2 'one.pub: ' send text --sign one.pub
}

# certificate NAME [FLAG...]
certificate() {
  openssl req -x509 -newkey ed25519 -nodes -days 2 -subj "/CN=$1" -keyout "$1.tls" -out "$1.pem" "${@:2}" 2>/dev/null
}

@test "TLS checks both sides" {
  certificate ca
  certificate stranger
  certificate client -CA ca.pem -CAkey ca.tls
  certificate server -CA ca.pem -CAkey ca.tls -addext subjectAltName=IP:127.0.0.1,DNS:localhost
  start_broker --tlsverify --tlscert server.pem --tlskey server.tls --tlscacert ca.pem
  ours=(--tls-cert client.pem --tls-key client.tls)
  start_ready proxy proxy --tls-ca ca.pem "${ours[@]}"
  send private --tls-ca ca.pem "${ours[@]}"
  prints private latcrypt search -k ana.key --tls-ca ca.pem "${ours[@]}"
  fails 5 'cannot reach' send text --tls-ca ca.pem
  fails 5 'cannot reach' send text --tls-ca stranger.pem "${ours[@]}"
  fails 5 'cannot reach' send text "${ours[@]}"

  # OpenSSL takes the system's authorities from these two. They count only without --tls-ca.
  mkdir authorities && cp ca.pem authorities && openssl rehash authorities
  for system in SSL_CERT_FILE=ca.pem SSL_CERT_DIR=authorities; do
    env "$system" latcrypt publish -p org.pub -A legal memo "${ours[@]}"
    fails 5 'cannot reach' env "$system" latcrypt publish -p org.pub -A legal memo --tls-ca stranger.pem "${ours[@]}"
  done

  start_server misnamed --tls --tlscert client.pem --tlskey client.tls
  fails 5 'cannot reach' send text --tls-ca ca.pem
  start_server plain
  fails 5 'cannot reach' send text --tls-ca ca.pem
  fails 5 'cannot reach' send text --broker "tls://127.0.0.1:$(<plain.port)"
}

@test "a credentials file opens a broker that an operator runs" {
  "$BATS_TEST_DIRNAME/make_credentials.py"
  start_broker --config operator.conf
  start_ready proxy proxy --creds user.creds
  send private --creds user.creds
  prints private latcrypt subscribe -k ana.key --creds user.creds --from-start --count 1
  fails 5 'cannot reach*uthorization' send text
}

@test "a login in a URL is percent-decoded exactly once" {
  start_broker --user ana --pass 'x#y,z%41"\@:%'
  host=127.0.0.1:$(<broker.port)
  url=nats://%61na:x%23y%2Cz%2541%22%5c%40:%@$host
  start_ready proxy proxy --broker "$url,$url"
  send private --broker "$url"
  prints private latcrypt subscribe -k ana.key --broker "$url" --from-start --count 1 --durable desk
  fails 5 "cannot reach the broker at $host: *uthorization" send text --broker "${url/\%2541/%252541}"
  fails 2 'different logins' send text --broker "nats://bo:x@$host,$url"

  start_server token --jetstream --store_dir other --auth 'a/b'
  send private --broker "nats://a%2Fb@127.0.0.1:$(<token.port)"
}

# logs_in USER PASSWORD
logs_in() {
  nats_says broker "{\"user\":\"$1\",\"pass\":\"$2\"}" | grep '^+OK'
}

@test "the shipped configuration's instructions give passwords that the broker reads whole" {
  sed -n 's/^#   //p' "$ROOT/docs/nats-permissions.conf" | grep -v nats-server >instructions
  # shellcheck disable=SC1091
  source instructions
  start_broker --config "$ROOT/docs/nats-permissions.conf"
  for user in proxy publisher ana bo; do
    password=$(<"$user.password")
    ((${#password} >= 32))
    logs_in "$user" "$password"
  done
  prints 600 stat -c %a proxy.password

  # Nor is a password of one's own cut short.
  crash broker
  echo 'abc;Long-secret' >proxy.password
  # shellcheck disable=SC1091
  source instructions
  start_broker --config "$ROOT/docs/nats-permissions.conf"
  logs_in proxy 'abc;Long-secret'
  run -1 logs_in proxy abc
}

as() {
  echo "nats://$1:secret-$1@127.0.0.1:$(<broker.port)"
}

# permits USER LINE... fails if the broker refuses these lines of the protocol.
permits() {
  nats_says broker "{\"user\":\"$1\",\"pass\":\"secret-$1\"}" "${@:2}" >answers
  grep -q '^+OK' answers && ! grep -q '^-ERR' answers
}

refuses() {
  ! permits "$@" && grep -q 'Permissions Violation' answers
}

# shellcheck disable=SC2016
@test "under the shipped permissions each role does its own job, and no other" {
  export PROXY_PASSWORD=secret-proxy PUBLISHER_PASSWORD=secret-publisher ANA_PASSWORD=secret-ana BO_PASSWORD=secret-bo
  start_broker --config "$ROOT/docs/nats-permissions.conf"
  start_ready proxy proxy --broker "$(as proxy)"
  start_ready ana subscribe -k ana.key --broker "$(as ana)" --durable desk --count 1
  send private --broker "$(as publisher)"
  finish ana
  prints private cat ana.out
  prints private latcrypt search -k ana.key --broker "$(as bo)" --since 1h

  base=latcrypt.v1.default
  permits ana "SUB $base.inbox.ana.x 1"
  for user in publisher bo; do
    for subject in '>' "$base."{proxy.ask.ana,'proxy.>','inbox.ana.>','inbox.*.>','inbox.proxy.>','cursor.ana.*'}; do
      refuses "$user" "SUB $subject 1"
    done
    for subject in "$base."{inbox.ana.x,proxy.alive,proxy.ask.ana,cursor.ana.x} \
      '$JS.API.'{STREAM.{INFO,MSG.GET,CREATE,UPDATE},DIRECT.GET,CONSUMER.CREATE}.latcrypt_v1_default_cursors \
      '$JS.API.'{STREAM.{DELETE,PURGE,MSG.DELETE,MSG.GET,UPDATE},DIRECT.GET}.latcrypt_v1_default_{log,pieces}; do
      refuses "$user" "PUB $subject 0" ''
    done
  done

  # Nor does the proxy write where a client tells it to.
  permits bo "PUB $base.proxy.ask.bo $base.inbox.ana.x 0" ''
  eventually grep -q 'own inbox' proxy.log

  # The broker does: its acknowledgement goes to any reply subject, and names a "seq" as these requests do.
  for subject in '$JS.API.STREAM.'{MSG.DELETE,PURGE,DELETE}.latcrypt_v1_default_{log,pieces,cursors}; do
    permits bo "PUB $base.cursor.bo.x $subject 0" ''
    permits publisher "PUB $base.piece $subject 0" ''
  done
  send later --broker "$(as publisher)"
  prints $'private\nlater' latcrypt search -k ana.key --broker "$(as ana)"
  prints later timeout 30 latcrypt subscribe -k ana.key --broker "$(as ana)" --durable desk --count 1

  fails 5 'Permissions Violation' latcrypt search -k ana.key --broker "$(as bo)" --client ana
  fails 5 'cannot reach' latcrypt search -k ana.key --broker "nats://ana:guess@127.0.0.1:$(<broker.port)"
  run -1 grep guess "$BATS_TEST_TMPDIR/error"
}
