#!/usr/bin/env bats
# Subscribers with several keys or a new one, and searches that end at a time.

load helpers
load broker

setup_file() {
  enter_fixtures
  latcrypt setup kpabe --attributes hr,legal,urgent -o org
  latcrypt setup kpabe-compact --attributes urgent,legal,hr -o new
  mkdir keys
  latcrypt keygen -k org.key --policy legal -o ana.key
  latcrypt keygen -k org.key --policy hr -o keys/hr.key
  latcrypt keygen -k new.key --policy legal --holder cy -o keys/cy.key
  cp ana.key org.key keys
}

serve() {
  start_broker
  start_ready proxy proxy
}

@test "several keys get each message once, in the order of storing" {
  serve
  start_ready live subscribe -k keys --count 6
  printf '%s\n' hr,legal,urgent,n 0,1,0,1 1,0,1,2 1,1,1,3 0,0,1,4 0,1,0,5 | latcrypt publish -p org.pub --records -
  echo 6 | latcrypt publish -p new.pub -A legal -A urgent
  send 7
  finish live
  prints $'1\n2\n3\n5\n6\n7' sed 's/.*,//' live.out
  latcrypt search -k keys | cmp - live.out
  prints $'1,0,1,2\n1,1,1,3\n6' latcrypt search -k keys --where urgent
  prints $'0,1,0,1\n1,0,1,2' latcrypt search -k keys --count 2
  fails 2 'org.key: this is a master key' latcrypt search -k ana.key -k org.key
}

@test "a key whose pages fill first loses nothing to one that has none" {
  serve
  for n in 1 2 3 4 5; do head -c 400000 /dev/zero | tr '\0' "$n" | latcrypt publish -p org.pub -A legal; done
  echo 6 | latcrypt publish -p org.pub -A hr
  prints $'1\n2\n3\n4\n5\n6' cut -c 1 < <(latcrypt search -k keys/hr.key -k ana.key -k keys/cy.key)
}

@test "a durable name passes its position to a key that is given beside the old one" {
  serve
  seq 3 | latcrypt publish -p org.pub -A legal --lines
  seq 4 6 | latcrypt publish -p new.pub -A legal --lines
  desk=(timeout 30 latcrypt subscribe --durable desk --from-start)
  prints 1 "${desk[@]}" -k ana.key --count 1
  prints $'2\n3\n4' "${desk[@]}" -k keys/cy.key -k ana.key --count 3
  prints 5 "${desk[@]}" -k keys/cy.key --count 1
  prints 6 "${desk[@]}" -k ana.key -k keys/cy.key --count 1
}

@test "a durable name follows its holder to a new key, also of a new authority, and nobody else" {
  serve
  latcrypt keygen -k org.key --holder bo --policy legal -o bo1.key
  latcrypt keygen -k org.key --holder bo --policy 'legal or hr' -o bo2.key
  latcrypt keygen -k new.key --holder bo --policy legal -o bo3.key
  echo early | latcrypt publish -p new.pub -A legal
  seq 3 | latcrypt publish -p org.pub -A legal --lines
  echo late | latcrypt publish -p new.pub -A legal
  desk=(timeout 30 latcrypt subscribe --durable desk --from-start --count 1)
  prints 1 "${desk[@]}" -k bo1.key
  prints 2 "${desk[@]}" -k bo2.key
  prints late "${desk[@]}" -k bo3.key
  prints early "${desk[@]}" -k keys/cy.key
}

@test "--until ends a search before the messages stored from then on" {
  serve
  for n in 1 2 3; do send "$n"; done
  mapfile -t times < <(latcrypt search -k ana.key --json | jq -r .time)
  prints 1 latcrypt search -k ana.key --until "${times[1]}"
  prints 2 latcrypt search -k ana.key --since "${times[1]}" --until "${times[2]}"
  prints $'1\n2\n3' latcrypt search -k ana.key --until 2199-01-01
  latcrypt search -k ana.key --until 1h 2>&1 | cmp - /dev/null
  fails 2 'end before it starts' latcrypt search -k ana.key --since 1h --until 2h
  fails 2 '--until takes a time' latcrypt search -k ana.key --until noon
}
