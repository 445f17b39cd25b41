#!/usr/bin/env bats
# Several keys, folders of keys, --skip-denied, and list.

load helpers

setup_file() {
  enter_fixtures
  make_office
  latcrypt keygen -k org.key --policy 'hr and not urgent' -o bo.key
  echo 'For personnel.' | latcrypt encrypt -p org.pub -A hr -a -o hr.lc
  echo 'For nobody.' | latcrypt encrypt -p org.pub -A urgent -o urgent.lc
  latcrypt setup kpabe --attributes hr,legal,urgent -o other
  echo 'From abroad.' | latcrypt encrypt -p other.pub -A legal -o other.lc
  latcrypt setup ibe -o post
  latcrypt keygen -k post.key --id cy -o cy.key
  latcrypt keygen -k post.key --id di -o di.key
  echo 'For Di.' | latcrypt encrypt -p post.pub --id di --id ed -o di.lc
  latcrypt setup cpabe --attributes hr,legal -o firm
  latcrypt keygen -k firm.key -A hr -o firm-hr.key
  latcrypt keygen -k firm.key -A legal -o firm-legal.key
  echo 'For lawyers.' | latcrypt encrypt -p firm.pub --policy legal -o firm.lc
  latcrypt setup pre-bv -o eve
  latcrypt setup pre-bv -o flo
  echo 'For Flo.' | latcrypt encrypt -p flo.pub -o flo.lc
  latcrypt setup gpv -o signer
  mkdir keys
  cp ./*.key ./*.pub memo keys
}

@test "each file is opened by the key that it is for, also from a pipe" {
  prints 'Sign by Friday.' latcrypt decrypt -k bo.key -k ana.key memo.lc
  prints 'For personnel.' latcrypt decrypt -k ana.key -k cy.key -k bo.key < <(cat hr.lc)
  prints 'For Di.' latcrypt decrypt -k ana.key -k cy.key -k di.key < <(cat di.lc)
  prints 'For lawyers.' latcrypt decrypt -k firm-hr.key -k firm-legal.key firm.lc
  prints 'For Flo.' latcrypt decrypt -k eve.key -k flo.key flo.lc
  head -c 1000000 /dev/urandom >large
  latcrypt encrypt -p org.pub -A legal large | latcrypt decrypt -k cy.key -k bo.key -k ana.key | cmp - large
}

@test "the error is that of the key that came nearest" {
  fails 3 'none of the 3 keys opens it; with ana.key' latcrypt decrypt -k cy.key -k ana.key -k bo.key urgent.lc
  fails 7 'none of the 2 keys*belongs to the authority' latcrypt decrypt -k cy.key -k ana.key other.lc
  fails 2 'none of the 2 keys' latcrypt decrypt -k bo.key -k ana.key di.lc
  fails 2 'org.key: this is a master key' latcrypt decrypt -k org.key -k signer.key memo.lc
  flip memo.lc -1
  fails 4 'memo.lc: damaged' latcrypt decrypt -k bo.key -k ana.key memo.lc
}

@test "a folder stands for its keys that decrypt" {
  latcrypt decrypt -k keys --output-dir out memo.lc hr.lc di.lc firm.lc flo.lc 2>log
  [[ ! -s log ]]
  prints $'For Di.\nFor lawyers.\nFor Flo.\nFor personnel.\nSign by Friday.' cat out/*
  fails 3 'none of the 8 keys' latcrypt decrypt -k keys urgent.lc

  flip keys/bo.key 40
  prints 'Sign by Friday.' latcrypt decrypt -k keys memo.lc 2>log
  grep 'keys/bo.key.*it is not used as a key' log
  mkdir none
  cp org.key org.pub none
  fails 2 'none: this folder holds no key' latcrypt decrypt -k none memo.lc
}

@test "one passphrase file, which may be a pipe, serves every key" {
  latcrypt keygen -k post.key --id cy --new-passphrase-file <(echo sesame) -o cy2.key
  prints 'For Di.' latcrypt decrypt -k cy2.key -k cy2.key -k di.key --passphrase-file <(echo sesame) di.lc
}

@test "--skip-denied counts the files of others, but hides no other failure" {
  latcrypt decrypt -k ana.key --skip-denied --output-dir out memo.lc hr.lc urgent.lc 2>log
  prints memo ls out
  prints 'latcrypt: skipped 2 of 3 files, which no key opens' cat log
  latcrypt decrypt -k ana.key --skip-denied -o one hr.lc
  [[ ! -e one ]]
  run -7 latcrypt decrypt -k ana.key --skip-denied --output-dir out hr.lc other.lc
  flip memo.lc -1
  run -4 latcrypt decrypt -k ana.key --skip-denied --output-dir out hr.lc memo.lc
}

@test "list prints the files below a folder that the keys open, from their headers" {
  mkdir -p store/deep
  cp ./*.lc memo org.pub store
  head -c 2000 memo.lc >store/deep/$'two\nlines'
  prints $'store/deep/two\\x0alines\nstore/memo.lc' latcrypt list -k ana.key store
  prints $'store/di.lc\nstore/firm.lc\nstore/flo.lc\nstore/hr.lc\nstore/memo.lc' latcrypt list -k keys store/*.lc
  prints - latcrypt list -k ana.key <memo.lc
  prints '[]' latcrypt list -k cy.key --json store

  chmod 640 memo.lc
  touch -d 2024-05-01T12:00Z memo.lc
  latcrypt list -k keys --json memo.lc urgent.lc di.lc >listed
  prints "[\"memo.lc\",$(wc -c <memo.lc),\"0640\",\"2024-05-01T12:00:00Z\",true,[\"di\",\"ed\"]]" \
    jq -c '[(.[0] | .path, .size, .mode, .time, .attributes.legal), .[1].identities]' listed

  fails 2 'this is a master key' latcrypt list -k org.key store
  fails 2 'this is a public key' latcrypt list -k ana.key org.pub
  flip store/hr.lc 200
  run -4 --separate-stderr latcrypt list -k ana.key store/hr.lc store/memo.lc missing
  [[ $output == store/memo.lc ]]
}
