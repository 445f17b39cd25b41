#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support.h"

void test_ledger(void) {
  latcrypt_schema* schema = schema_of(kOffice);
  const key_pair org = set_up("kpabe-compact", schema, NULL);
  latcrypt_policy* hr = policy_of(schema, "hr");
  latcrypt_secret_key **ana = secret_place(), **bob = secret_place(), **cy = secret_place();
  FAILS(LATCRYPT_REQUEST, "ledger", latcrypt_keygen_policy(context, org.secret_key, hr, NULL, ana));

  latcrypt_ledger *ledger, *second;
  OK(latcrypt_ledger_start(context, org.secret_key, &ledger));
  FAILS(LATCRYPT_REQUEST, "second ledger", latcrypt_ledger_start(context, org.secret_key, &second));
  OK(latcrypt_issue_policy(context, ledger, "ana", hr, NULL, ana));
  OK(latcrypt_ledger_move(context, ledger, "org.ledger", 0));
  OK(latcrypt_ledger_publish(context, ledger, "org.pub", NULL));
  latcrypt_ledger_free(ledger);

  latcrypt_sink* saved = memory();
  latcrypt_secret_key** master = secret_place();
  OK(latcrypt_secret_key_save(context, org.secret_key, NULL, saved));
  OK(latcrypt_secret_key_load(context, NULL, content_of(saved), master));
  FAILS(LATCRYPT_REQUEST, "second ledger", latcrypt_ledger_start(context, *master, &second));
  OK(latcrypt_ledger_open(context, *master, "org.ledger", &ledger));
  OK(latcrypt_issue_policy(context, ledger, "bob", hr, NULL, bob));
  OK(latcrypt_issue_policy(context, ledger, NULL, hr, NULL, cy));
  FAILS(LATCRYPT_REQUEST, "dee", latcrypt_revoke_holder(context, ledger, "dee"));
  FAILS(LATCRYPT_REQUEST, "serial 3", latcrypt_revoke_serial(context, ledger, 3));
  OK(latcrypt_revoke_holder(context, ledger, "bob"));
  OK(latcrypt_revoke_serial(context, ledger, 2));
  OK(latcrypt_ledger_publish(context, ledger, "org.pub", NULL));
  CHECK(warning[0] == '\0');

  latcrypt_public_key **published = public_place(), **current = public_place();
  OK(latcrypt_public_key_load(context, file("org.pub"), published));
  OK(latcrypt_ledger_public_key(context, ledger, current));
  CHECK(strcmp(latcrypt_public_key_fingerprint(*published), latcrypt_public_key_fingerprint(*current)) == 0);
  latcrypt_sink *memo = memory(), *list = memory();
  OK(latcrypt_encrypt_attributes(context, *published, LIST("hr"), NULL, text("memo"), memo));
  CHECK(opens(*ana, memo, "memo"));
  FAILS(LATCRYPT_DENIED, "revoked", try_to_open(*bob, memo));
  FAILS(LATCRYPT_DENIED, "revoked", try_to_open(*cy, memo));
  OK(latcrypt_ledger_keys(context, ledger, list));
  CHECK(contains(list, "\"holder\":\"bob\"") && contains(list, "\"revoked\":true"));

  /* To publish replaces neither another authority's key nor any other file. */
  OK(latcrypt_ledger_start(context, set_up("kpabe-compact", schema, NULL).secret_key, &second));
  FAILS(LATCRYPT_AUTHORITY, "org.pub", latcrypt_ledger_publish(context, second, "org.pub", NULL));
  CHECK(latcrypt_ledger_publish(context, second, "org.ledger", NULL) != LATCRYPT_OK);
  FAILS(LATCRYPT_REQUEST, "org.ledger", latcrypt_ledger_move(context, second, "org.ledger", 0));
  latcrypt_ledger_free(second);
  latcrypt_ledger_free(ledger);
  CHECK(remove("org.ledger") == 0 && remove("org.pub") == 0);
}

static int keep_key(void* user, const char* holder, uint32_t serial, latcrypt_secret_key* key) {
  CHECK(strcmp(holder, "ana") == 0 && serial == 0);
  *(latcrypt_secret_key**)user = key;
  return 0;
}

static int drop_key(void* user, const char* holder, uint32_t serial, latcrypt_secret_key* key) {
  (void)user, (void)holder, (void)serial;
  latcrypt_secret_key_free(key);
  return ENOSPC;
}

void test_rotation(void) {
  latcrypt_ledger *ledger, *next;
  latcrypt_secret_key **bob = secret_place(), **ana = secret_place(), **master = secret_place();
  OK(latcrypt_ledger_start(context, set_up("ibe", NULL, NULL).secret_key, &ledger));
  OK(latcrypt_issue_identity(context, ledger, "bob", "bob@example.org", bob));
  OK(latcrypt_issue_identity(context, ledger, "ana", "ana@example.org", secret_place()));
  FAILS(LATCRYPT_REQUEST, "", latcrypt_issue_attributes(context, ledger, "cy", LIST("hr"), secret_place()));
  OK(latcrypt_revoke_holder(context, ledger, "bob"));
  CHECK(strstr(warning, "only a rotation") != NULL);
  FAILS(LATCRYPT_SYSTEM, "No space",
        latcrypt_rotate(context, ledger, NULL, NULL, drop_key, NULL, &next, master));
  CHECK(next == NULL && *master == NULL);
  OK(latcrypt_rotate(context, ledger, NULL, NULL, keep_key, ana, &next, master));

  latcrypt_public_key** key = public_place();
  latcrypt_sink* memo = memory();
  OK(latcrypt_ledger_public_key(context, next, key));
  OK(latcrypt_encrypt_identities(context, *key, LIST("ana@example.org", "bob@example.org"), NULL,
                                 text("memo"), memo));
  CHECK(opens(*ana, memo, "memo") && try_to_open(*bob, memo) == LATCRYPT_AUTHORITY);
  latcrypt_ledger_free(ledger);
  latcrypt_ledger_free(next);
}

void test_key_files(void) {
  latcrypt_schema *schema = schema_of(kOffice), *stored;
  const key_pair org = set_up("kpabe-compact", schema, NULL);
  latcrypt_options *saving = flags(LATCRYPT_ARMOR), *right = flags(0), *wrong = flags(0);
  OK(latcrypt_options_passphrase(context, saving, "a\0b", 3));
  OK(latcrypt_options_work_factor(context, saving, 10));
  OK(latcrypt_options_passphrase(context, right, "a\0b", 3));
  OK(latcrypt_options_passphrase(context, wrong, "a", 1));

  latcrypt_sink* out;
  struct stat status;
  OK(latcrypt_sink_file(context, "org.key", 0, &out));
  FAILS(LATCRYPT_REQUEST, "LATCRYPT_SECRET", latcrypt_secret_key_save(context, org.secret_key, saving, out));
  FAILS(LATCRYPT_REQUEST, "void", latcrypt_sink_commit(context, out));
  latcrypt_sink_free(out);
  OK(latcrypt_sink_file(context, "org.key", LATCRYPT_SECRET, &out));
  OK(latcrypt_secret_key_save(context, org.secret_key, saving, out));
  CHECK(stat("org.key", &status) != 0);
  OK(latcrypt_sink_commit(context, out));
  FAILS(LATCRYPT_REQUEST, "committed", latcrypt_public_key_save(context, org.public_key, NULL, out));
  latcrypt_sink_free(out);
  CHECK(stat("org.key", &status) == 0 && (status.st_mode & 0777) == 0600);
  FAILS(LATCRYPT_REQUEST, "org.key", latcrypt_sink_file(context, "org.key", 0, &out));
  CHECK(out == NULL && latcrypt_error_errno(context) == EEXIST);
  /* A sink that is not committed leaves the key as it is. */
  const unsigned replacing = LATCRYPT_OVERWRITE | LATCRYPT_SECRET;
  OK(latcrypt_sink_file(context, "org.key", replacing, &out));
  OK(latcrypt_public_key_save(context, org.public_key, NULL, out));
  latcrypt_sink_free(out);

  /* Only a master key replaces a master key, and nothing a ledger. */
  FAILS(LATCRYPT_REQUEST, "is a master-key",
        latcrypt_sink_file(context, "org.key", LATCRYPT_OVERWRITE, &out));
  OK(latcrypt_sink_file(context, "org.key", replacing, &out));
  OK(latcrypt_public_key_save(context, org.public_key, NULL, out));
  FAILS(LATCRYPT_REQUEST, "is a master-key", latcrypt_sink_commit(context, out));
  latcrypt_sink_free(out);
  OK(latcrypt_sink_file(context, "org.key", replacing, &out));
  OK(latcrypt_secret_key_save(context, set_up("gpv", NULL, NULL).secret_key, NULL, out));
  FAILS(LATCRYPT_REQUEST, "is a master-key", latcrypt_sink_commit(context, out));
  latcrypt_sink_free(out);
  OK(latcrypt_sink_file(context, "org.key", replacing, &out));
  OK(latcrypt_secret_key_save(context, org.secret_key, saving, out));
  OK(latcrypt_sink_commit(context, out));
  latcrypt_sink_free(out);
  latcrypt_ledger* ledger;
  OK(latcrypt_ledger_start(context, org.secret_key, &ledger));
  OK(latcrypt_ledger_move(context, ledger, "book", 0));
  latcrypt_ledger_free(ledger);
  FAILS(LATCRYPT_REQUEST, "is a ledger", latcrypt_sink_file(context, "book", LATCRYPT_OVERWRITE, &out));
  CHECK(remove("book") == 0);

  latcrypt_secret_key** key = secret_place();
  FAILS(LATCRYPT_REQUEST, "passphrase", latcrypt_secret_key_load(context, NULL, file("org.key"), key));
  FAILS(LATCRYPT_PASSPHRASE, "passphrase", latcrypt_secret_key_load(context, wrong, file("org.key"), key));
  CHECK(strcmp(latcrypt_error_subject(context), "org.key") == 0);
  OK(latcrypt_secret_key_load(context, right, file("org.key"), key));
  CHECK(*latcrypt_error_message(context) == '\0' && *latcrypt_error_subject(context) == '\0');
  OK(latcrypt_secret_key_schema(context, *key, &stored));
  CHECK(strcmp(latcrypt_schema_json(stored), latcrypt_schema_json(schema)) == 0);
  latcrypt_schema_free(stored);
  OK(latcrypt_public_key_schema(context, org.public_key, &stored));
  CHECK(strstr(latcrypt_schema_json(stored), "legal") != NULL);
  latcrypt_schema_free(stored);
  CHECK(remove("org.key") == 0);

  latcrypt_source* in;
  FAILS(LATCRYPT_SYSTEM, "org.key", latcrypt_source_file(context, "org.key", &in));
  CHECK(in == NULL && latcrypt_error_errno(context) == ENOENT);
}
