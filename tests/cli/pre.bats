#!/usr/bin/env bats
# Proxy re-encryption.

load helpers

# pair A B SETUP... makes two parties, a re-encryption key in each direction, and A.lc.
pair() {
  latcrypt setup "${@:3}" -o "$1"
  latcrypt setup "${@:3}" -o "$2"
  latcrypt keygen -q -k "$1.key" --to "$2.pub" -o "$1-$2.rekey"
  latcrypt keygen -q -k "$2.key" --to "$1.pub" -o "$2-$1.rekey"
  latcrypt encrypt -p "$1.pub" -o "$1.lc" memo
}

field() {
  latcrypt inspect --json "$2" | jq -r "$1"
}

setup_file() {
  enter_fixtures
  echo 'Sign by Friday.' >memo
  pair ana bo pre-bv
  pair cy di pre-bv --params compact
  pair ed flo pre-gsw
}

@test "in each set, the recipient opens the output and the delegator does not" {
  for parties in ana-bo cy-di ed-flo; do
    from=${parties%-*} to=${parties#*-}
    latcrypt decrypt -k "$from.key" "$from.lc" | cmp - memo
    latcrypt reencrypt -k "$parties.rekey" -a <"$from.lc" >passed.lc
    latcrypt decrypt --backend reference -k "$to.key" passed.lc | cmp - memo
    fails 3 'passed.lc: it is encrypted for the key' latcrypt decrypt -k "$from.key" passed.lc
    fails 3 'it is encrypted for the key' latcrypt decrypt -k "$to.key" "$from.lc"
    prints "1 $(field .fingerprint "$to.pub")" field '"\(.hops) \(.fingerprint)"' passed.lc
  done
}

@test "--checked-only opens a fresh file, and refuses a re-encrypted one" {
  for parties in ana-bo cy-di ed-flo; do
    from=${parties%-*} to=${parties#*-}
    latcrypt decrypt --checked-only -k "$from.key" "$from.lc" | cmp - memo
    latcrypt reencrypt -k "$parties.rekey" -o passed.lc "$from.lc"
    fails 2 'passed.lc: *has been re-encrypted; --checked-only' latcrypt decrypt --checked-only -k "$to.key" -o opened passed.lc
    [[ ! -e opened ]]
  done
  latcrypt encrypt -p flo.pub -o direct.lc memo
  run -2 latcrypt decrypt --checked-only -k flo.key --output-dir inbox passed.lc direct.lc
  prints direct ls inbox
}

@test "--checked-only opens the files of the schemes that check them, and refuses inner products" {
  cd "$ROOT/tests/frozen"
  message='Frozen for every later release.'
  for file in ibe/memo cpabe/memo kpabe/whole kpabe/evaluated; do
    prints "$message" latcrypt decrypt --checked-only -k "${file%/*}/user.key" "$file.lc"
  done
  prints "$message" latcrypt decrypt --checked-only --trust-proxy -k kpabe/user.key kpabe/evaluated.lc
  fails 2 '--trust-proxy' latcrypt decrypt --checked-only --trust-proxy -k ibe/user.key ibe/memo.lc
  fails 2 'rows.lc: it cannot be checked*ipfe' latcrypt decrypt --checked-only -k ipfe/vectors.key ipfe/rows.lc
}

@test "inspect shows the set, the hop limit and both ends of a delegation" {
  summary='"\(.kind) \(.scheme) \(.params | "\(.set) \(.n) \(.log_q) \(.security_bits) \(.hop_limit)")"'
  prints 'public-key pre-bv flooded 4096 90 128 56' field "$summary" ana.pub
  prints 'secret-key pre-bv compact 1024 28 128 480' field "$summary" cy.key
  prints 're-encryption-key pre-gsw gsw 2048 54 128 16' field "$summary" ed-flo.rekey
  prints "$(field .fingerprint ana.pub)" field .fingerprint ana-bo.rekey
  prints "$(field .fingerprint bo.pub)" field .recipient ana-bo.rekey
  prints 600 stat -c %a ana-bo.rekey
}

@test "keygen warns for the sets without a flood" {
  run -0 latcrypt keygen -k ana.key --to bo.pub -o one.rekey
  [[ -z $output ]]
  run -0 latcrypt keygen -k cy.key --to di.pub -o two.rekey
  [[ $output == *warning*compact*"secret key"* ]]
  run -0 latcrypt keygen -k ed.key --to flo.pub -o three.rekey
  [[ $output == *warning*pre-gsw*"secret key"* ]]
}

@test "one hop more than the parameters allow is refused at reencrypt" {
  for _ in {1..8}; do
    latcrypt reencrypt -k ed-flo.rekey ed.lc | latcrypt reencrypt -k flo-ed.rekey -o next.lc
    mv next.lc ed.lc
  done
  fails 2 'ed.lc*hop limit of 16' latcrypt reencrypt -k ed-flo.rekey --in-place ed.lc
  latcrypt decrypt -k ed.key ed.lc | cmp - memo
}

@test "a re-encryption key for another delegator, or used backwards, is not allowed" {
  latcrypt setup pre-bv -o gus
  latcrypt encrypt -p gus.pub -o gus.lc memo
  fails 3 'gus.lc*re-encryption key is from the key' latcrypt reencrypt -k ana-bo.rekey gus.lc
  fails 3 'ana.lc*one way only' latcrypt reencrypt -k bo-ana.rekey ana.lc
}

@test "parties with different parameters are refused at keygen, by name" {
  fails 2 'ana.key has pre-bv (flooded), but di.pub has pre-bv (compact)' \
    latcrypt keygen -k ana.key --to di.pub -o new.rekey
  fails 2 'ed.key has pre-gsw, but bo.pub has pre-bv (flooded)' latcrypt keygen -k ed.key --to bo.pub -o new.rekey
  [[ ! -e new.rekey ]]
}

@test "a file of the wrong kind, or a wrong flag, is named" {
  latcrypt setup kpabe --attributes a -o org
  latcrypt encrypt -p org.pub -o org.lc memo
  fails 2 'ana.key: this is a secret key*re-encryption key*keygen --to' latcrypt reencrypt -k ana.key ana.lc
  fails 2 'ana-bo.rekey: this is a re-encryption key' latcrypt decrypt -k ana-bo.rekey ana.lc
  fails 2 'ana-bo.rekey: this is a re-encryption key' latcrypt keygen -k ana-bo.rekey --to ana.pub -o new.rekey
  fails 2 'bo.key: this is a secret key*public key' latcrypt keygen -k ana.key --to bo.key -o new.rekey
  fails 2 'org.pub: this is a public key (kpabe)' latcrypt keygen -k ana.key --to org.pub -o new.rekey
  fails 2 'org.lc: this is a ciphertext (kpabe)' latcrypt reencrypt -k ana-bo.rekey org.lc
  fails 2 'ed.lc: this is a ciphertext (pre-gsw)' latcrypt reencrypt -k ana-bo.rekey ed.lc
  fails 2 'needs --to' latcrypt keygen -k ana.key -o new.rekey
  fails 2 "flooded or compact, not 'small'" latcrypt setup pre-bv --params small -o new
  fails 2 '--params' latcrypt setup pre-gsw --params compact -o new
}

@test "a folder is one batch, also with more files than descriptors" {
  mkdir in
  for i in {1..150}; do echo "file $i" >"in/$i"; done
  latcrypt encrypt -p cy.pub --output-dir sealed in/*
  (ulimit -n 64 && latcrypt reencrypt -k cy-di.rekey --output-dir passed sealed)
  latcrypt decrypt -k di.key --output-dir out passed/*
  diff -r in out
}

@test "--in-place replaces the files that it can, and leaves the others as they were" {
  mkdir -p store/inner
  cp ana.lc store/a.lc
  chmod 640 store/a.lc
  head -c 2000 ana.lc >store/cut.lc
  cp memo store/plain
  cp ana.lc store/z.lc
  cp -a store before
  run -4 latcrypt reencrypt -k ana-bo.rekey --in-place store
  prints $' store/cut.lc\n store/inner\n store/plain' cut -d : -f 2 <<<"$output"
  cmp store/cut.lc before/cut.lc
  cmp store/plain memo
  prints "$(ls -A before)" ls -A store
  prints 640 stat -c %a store/a.lc
  latcrypt decrypt -k bo.key store/a.lc | cmp - memo
  latcrypt decrypt -k bo.key store/z.lc | cmp - memo
}

@test "a folder's links and pipes are refused, and so is a key to oneself" {
  mkdir store
  ln -s ../ana.lc store/link.lc
  fails 2 'link.lc: is a link' latcrypt reencrypt -k ana-bo.rekey --in-place store
  rm store/link.lc
  mkfifo store/pipe
  fails 2 'pipe: is a link, a pipe' latcrypt reencrypt -k ana-bo.rekey --output-dir out store
  fails 2 "delegator's own" latcrypt keygen -k ana.key --to ana.pub -o self.rekey
}

@test "only --in-place replaces an input, and only a plain file, once" {
  cp ana.lc before.lc
  mkfifo pipe
  fails 2 'same file' latcrypt reencrypt -k ana-bo.rekey -o ana.lc ana.lc
  fails 2 'same file' latcrypt reencrypt -k ana-bo.rekey --output-dir . ana.lc
  fails 2 'same file' latcrypt reencrypt -k ana-bo.rekey --in-place ana.lc ./ana.lc
  fails 2 'same file' latcrypt reencrypt -k ana-bo.rekey --in-place ana-bo.rekey
  fails 2 'pipe: is a pipe' latcrypt reencrypt -k ana-bo.rekey --in-place ana.lc pipe
  fails 2 'needs input files' latcrypt reencrypt -k ana-bo.rekey --in-place
  fails 2 'do not go together' latcrypt reencrypt -k ana-bo.rekey --in-place -o new.lc ana.lc
  cmp ana.lc before.lc
}

@test "the payload streams through in constant memory" {
  size=$((200 << 20))
  head -c $size /dev/zero | latcrypt encrypt -p ana.pub |
    /usr/bin/time -o peak -f %M latcrypt reencrypt -k ana-bo.rekey | latcrypt decrypt -k bo.key | wc -c >count
  prints $size cat count
  sanitized || (($(<peak) < 50 * 1024))
}

@test "the example pipeline passes a folder on, and turns away files that are unchecked or unsigned" {
  mkdir papers
  cp memo 'papers/a memo'
  : >papers/.empty
  run -0 "$ROOT/scripts/example-reencrypt" papers
  prints $'   turned away: second-hand.lc\n   turned away: from-a-stranger.lc' grep 'turned away' <<<"$output"
  prints $'   arrived intact: .empty\n   arrived intact: a memo' grep arrived <(LC_ALL=C sort <<<"$output")
}
