#include <string.h>

#include "support.h"

void test_key_policy(void) {
  latcrypt_schema* schema = schema_of(kOffice);
  const key_pair org = set_up("kpabe", schema, NULL);
  latcrypt_policy* hr = policy_of(schema, "HR  AND not legal");
  CHECK(strcmp(latcrypt_policy_text(hr), "hr and (not legal)") == 0);
  OK(latcrypt_policy_check(context, hr, LIST("hr")));
  FAILS(LATCRYPT_DENIED, "does not hold", latcrypt_policy_check(context, hr, NULL));
  FAILS(LATCRYPT_REQUEST, "salary", latcrypt_policy_check(context, hr, LIST("salary")));
  latcrypt_sink* report = memory();
  OK(latcrypt_policy_explain(context, hr, org.public_key, report));
  CHECK(contains(report, "\"nodes\""));

  latcrypt_secret_key **ana = secret_place(), **all = secret_place();
  OK(latcrypt_keygen_policy(context, org.secret_key, hr, NULL, ana));
  CHECK(strcmp(latcrypt_secret_key_kind(*ana), "user-key") == 0);
  latcrypt_policy* always = policy_of(schema, "hr or not hr");
  FAILS(LATCRYPT_REQUEST, "always", latcrypt_keygen_policy(context, org.secret_key, always, NULL, all));
  CHECK(latcrypt_error_reason(context) == 100);
  OK(latcrypt_keygen_policy(context, org.secret_key, always, flags(LATCRYPT_ALL), all));

  latcrypt_sink *pay = memory(), *lease = memory(), *small = memory(), *out = memory(), *facts = memory();
  OK(latcrypt_encrypt_attributes(context, org.public_key, LIST("hr=true"),
                                 flags(LATCRYPT_ARMOR | LATCRYPT_COMPRESS), text("pay"), pay));
  OK(latcrypt_encrypt_attributes(context, org.public_key, LIST("legal"), NULL, text("lease"), lease));
  CHECK(contains(pay, "-----BEGIN LATCRYPT FILE-----") && opens(*ana, pay, "pay"));
  OK(latcrypt_inspect(context, org.public_key, content_of(pay), facts));
  CHECK(contains(facts, "\"zstd\"") && contains(facts, latcrypt_public_key_fingerprint(org.public_key)));
  FAILS(LATCRYPT_DENIED, "policy", try_to_open(*ana, lease));
  OK(latcrypt_decrypt_any(context, (latcrypt_secret_key*[]){*ana, *all}, 2, NULL, content_of(lease), out));
  CHECK(equals(out, "lease"));

  OK(latcrypt_eval(context, org.public_key, hr, NULL, content_of(pay), small));
  out = memory();
  OK(latcrypt_decrypt(context, *ana, flags(LATCRYPT_TRUST_PROXY), content_of(small), out));
  CHECK(contains(small, "evaluated-ciphertext") && equals(out, "pay"));
}

void test_ciphertext_policy_and_identities(void) {
  latcrypt_schema* schema = schema_of(kOffice);
  const key_pair ward = set_up("cpabe", schema, NULL), mail = set_up("ibe", NULL, NULL);
  latcrypt_secret_key **hr = secret_place(), **ana = secret_place();
  OK(latcrypt_keygen_attributes(context, ward.secret_key, LIST("hr"), hr));
  OK(latcrypt_keygen_identity(context, mail.secret_key, "Ana@example.org", ana));

  latcrypt_sink *yes = memory(), *no = memory();
  OK(latcrypt_encrypt_policy(context, ward.public_key, policy_of(schema, "hr"), NULL, text("yes"), yes));
  OK(latcrypt_encrypt_policy(context, ward.public_key, policy_of(schema, "legal"), NULL, text("no"), no));
  CHECK(opens(*hr, yes, "yes") && try_to_open(*hr, no) == LATCRYPT_DENIED);

  latcrypt_sink *empty = memory(), *other = memory(), *foreign = memory();
  OK(latcrypt_encrypt_identities(context, mail.public_key, LIST("bo", "ana@example.org"), NULL, text(""),
                                 empty));
  OK(latcrypt_encrypt_identities(context, mail.public_key, LIST("bo"), NULL, text("no"), other));
  OK(latcrypt_encrypt_identities(context, set_up("ibe", NULL, NULL).public_key, LIST("ana@example.org"), NULL,
                                 text("no"), foreign));
  CHECK(opens(*ana, empty, "") && try_to_open(*ana, other) == LATCRYPT_DENIED);
  FAILS(LATCRYPT_AUTHORITY, "authorit", try_to_open(*ana, foreign));
  FAILS(LATCRYPT_REQUEST, "ibe",
        latcrypt_encrypt_attributes(context, mail.public_key, NULL, NULL, text(""), memory()));
}

void test_signatures(void) {
  const key_pair me = set_up("gpv", NULL, NULL), you = set_up("gpv", NULL, NULL);
  latcrypt_sink* signature = memory();
  OK(latcrypt_sign(context, me.secret_key, flags(LATCRYPT_ARMOR), text("I agree."), signature));
  CHECK(contains(signature, "-----BEGIN"));
  OK(latcrypt_verify(context, me.public_key, text("I agree."), content_of(signature)));
  FAILS(LATCRYPT_DAMAGED, "",
        latcrypt_verify(context, me.public_key, text("I agree!"), content_of(signature)));
  FAILS(LATCRYPT_DENIED, "",
        latcrypt_verify(context, you.public_key, text("I agree."), content_of(signature)));
}

void test_signed_files(void) {
  latcrypt_schema* schema = schema_of(kOffice);
  const key_pair org = set_up("kpabe", schema, NULL);
  const key_pair ana = set_up("gpv", NULL, NULL), bo = set_up("gpv", NULL, NULL);
  latcrypt_secret_key** key = secret_place();
  OK(latcrypt_keygen_policy(context, org.secret_key, policy_of(schema, "hr"), NULL, key));
  latcrypt_options *signing = flags(0), *from = flags(0);
  OK(latcrypt_options_sign(context, signing, ana.secret_key));
  latcrypt_sink *memo = memory(), *plain = memory(), *table = memory(), *out = memory(), *rows = memory();
  const char* csv = "hr,legal\ntrue,false\n";
  OK(latcrypt_encrypt_attributes(context, org.public_key, LIST("hr"), signing, text("memo"), memo));
  OK(latcrypt_encrypt_attributes(context, org.public_key, LIST("hr"), NULL, text("memo"), plain));
  OK(latcrypt_seal_table(context, org.public_key, NULL, signing, text(csv), table));

  OK(latcrypt_options_from(context, from, bo.public_key));
  FAILS(LATCRYPT_DAMAGED, "signer", latcrypt_decrypt(context, *key, from, content_of(memo), memory()));
  FAILS(LATCRYPT_DAMAGED, "signer", latcrypt_open_table(context, key, 1, from, content_of(table), memory()));
  OK(latcrypt_options_from(context, from, ana.public_key));
  OK(latcrypt_decrypt(context, *key, from, content_of(memo), out));
  OK(latcrypt_open_table(context, key, 1, from, content_of(table), rows));
  CHECK(equals(out, "memo") && equals(rows, csv) && opens(*key, memo, "memo"));
  FAILS(LATCRYPT_DAMAGED, "not signed", latcrypt_decrypt(context, *key, from, content_of(plain), memory()));

  /* A caller who overlooks this failure must not go on to open unsigned files. */
  from = flags(0);
  FAILS(LATCRYPT_REQUEST, "gpv", latcrypt_options_from(context, from, org.public_key));
  FAILS(LATCRYPT_REQUEST, "void", latcrypt_decrypt(context, *key, from, content_of(plain), memory()));
}

void test_resealing(void) {
  latcrypt_schema* schema = schema_of(kOffice);
  key_pair old = set_up("kpabe", schema, NULL);
  const key_pair next = set_up("kpabe", schema, NULL);
  latcrypt_secret_key** key = secret_place();
  OK(latcrypt_keygen_policy(context, next.secret_key, policy_of(schema, "hr and legal"), NULL, key));
  latcrypt_options* signing = flags(0);
  OK(latcrypt_options_sign(context, signing, set_up("gpv", NULL, NULL).secret_key));
  latcrypt_sink *memo = memory(), *fresh = memory();
  OK(latcrypt_encrypt_attributes(context, old.public_key, LIST("hr"), signing, text("memo"), memo));
  FAILS(LATCRYPT_REQUEST, "void its signature",
        latcrypt_reseal(context, &old.secret_key, 1, next.public_key, LIST("legal"), NULL, content_of(memo),
                        memory()));
  OK(latcrypt_reseal(context, &old.secret_key, 1, next.public_key, LIST("legal"),
                     flags(LATCRYPT_DROP_SIGNATURE), content_of(memo), fresh));
  CHECK(opens(*key, fresh, "memo") && try_to_open(*key, memo) == LATCRYPT_AUTHORITY);
}

static void pass_on(const char* scheme, const latcrypt_options* options, int warns) {
  const key_pair ana = set_up(scheme, NULL, options), bo = set_up(scheme, NULL, options);
  latcrypt_secret_key** proxy = secret_place();
  warning[0] = '\0';
  OK(latcrypt_keygen_reencryption(context, ana.secret_key, bo.public_key, proxy));
  CHECK((warning[0] != '\0') == warns);
  latcrypt_sink *hers = memory(), *his = memory();
  OK(latcrypt_encrypt_to(context, ana.public_key, NULL, text("memo"), hers));
  OK(latcrypt_reencrypt(context, *proxy, NULL, content_of(hers), his));
  CHECK(opens(ana.secret_key, hers, "memo") && opens(bo.secret_key, his, "memo"));
  CHECK(try_to_open(bo.secret_key, hers) == LATCRYPT_DENIED);
  FAILS(LATCRYPT_REQUEST, "",
        latcrypt_decrypt(context, bo.secret_key, flags(LATCRYPT_CHECKED_ONLY), content_of(his), memory()));
}

void test_reencryption(void) {
  pass_on("pre-bv", NULL, 0);
  pass_on("pre-bv", flags(LATCRYPT_SMALL_PARAMS), 1);
  pass_on("pre-gsw", NULL, 1);
}

void test_inner_products(void) {
  latcrypt_public_key** lab = public_place();
  latcrypt_secret_key **master = secret_place(), **sums = secret_place();
  OK(latcrypt_setup_ipfe(context, 3, "10", "0.5", "4", NULL, lab, master));
  OK(latcrypt_keygen_vectors(context, *master, NULL, text("1,1,1\n0,-2,4\n"), sums));
  CHECK(strstr(warning, "rank 2 of 3") != NULL);
  latcrypt_options* labelled = flags(LATCRYPT_CSV);
  OK(latcrypt_options_label_column(context, labelled, 1));
  latcrypt_sink* rows = memory();
  OK(latcrypt_encrypt_rows(context, *lab, labelled, text("7,1,2,3.5\n8,-1,0.5,0\n"), rows));
  CHECK(opens(*sums, rows, "6.5,10\n-0.5,-1\n"));
  FAILS(LATCRYPT_REQUEST, "column 3", latcrypt_encrypt_rows(context, *lab, NULL, text("1,2,11\n"), memory()));

  const char* model =
      "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 0\nlabel 7 9\nnr_sv 1 1\nSV\n1 "
      "1:1\n-1 2:1\n";
  latcrypt_secret_key** classifier = secret_place();
  lab = public_place();
  master = secret_place();
  OK(latcrypt_setup_model(context, text(model), 0, "5", NULL, lab, master));
  OK(latcrypt_keygen_model(context, *master, text(model), classifier));
  latcrypt_sink *labels = memory(), *scores = memory();
  rows = memory();
  OK(latcrypt_encrypt_rows(context, *lab, flags(LATCRYPT_LIBSVM), text("0 1:3 2:1\n0 2:4\n"), rows));
  OK(latcrypt_classify(context, *classifier, NULL, content_of(rows), labels));
  OK(latcrypt_classify(context, *classifier, flags(LATCRYPT_SCORES), content_of(rows), scores));
  CHECK(equals(labels, "7\n9\n") && equals(scores, "2\n-4\n"));
}

static int reads(latcrypt_secret_key* key, const latcrypt_options* options, latcrypt_sink* table,
                 const char* rows) {
  latcrypt_sink* out = memory();
  OK(latcrypt_open_table(context, &key, 1, options, content_of(table), out));
  return equals(out, rows);
}

void test_tables(void) {
  latcrypt_schema* schema = schema_of(
      "{\"attributes\": [{\"name\": \"dept\", \"type\": \"text\"}, {\"name\": \"final\", \"type\": \"bool\"},"
      " {\"name\": \"money\", \"type\": \"bool\", \"restricted\": true}]}");
  const key_pair org = set_up("kpabe-compact", schema, NULL);
  latcrypt_ledger* ledger;
  latcrypt_policy* granted;
  latcrypt_secret_key **clerk = secret_place(), **boss = secret_place();
  OK(latcrypt_ledger_start(context, org.secret_key, &ledger));
  OK(latcrypt_policy_parse(context, schema, "final", LIST("money"), &granted));
  OK(latcrypt_issue_policy(context, ledger, NULL, policy_of(schema, "dept = hr"), NULL, clerk));
  OK(latcrypt_issue_policy(context, ledger, NULL, granted, NULL, boss));
  latcrypt_policy_free(granted);
  latcrypt_ledger_free(ledger);

  const char* csv = "name,dept,pay\nana,hr,5\nbo,law,6\ncy,hr,7\n";
  latcrypt_options *sealing = flags(0), *narrow = flags(0);
  OK(latcrypt_options_restrict(context, sealing, "money", LIST("pay")));
  OK(latcrypt_options_where(context, narrow, "dept = law"));
  latcrypt_sink* table = memory();
  OK(latcrypt_seal_table(context, org.public_key, LIST("final"), sealing, text(csv), table));
  CHECK(reads(*clerk, NULL, table, "name,dept\nana,hr\ncy,hr\n") && reads(*boss, NULL, table, csv));
  CHECK(reads(*boss, narrow, table, "name,dept,pay\nbo,law,6\n"));
  FAILS(LATCRYPT_REQUEST, "where", latcrypt_decrypt(context, *boss, narrow, content_of(table), memory()));
  OK(latcrypt_options_max_envelope_bytes(context, sealing, 1000));
  FAILS(LATCRYPT_REQUEST, "envelope",
        latcrypt_seal_table(context, org.public_key, LIST("final"), sealing, text(csv), memory()));
}
