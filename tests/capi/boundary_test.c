#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>

#include "support.h"

enum { kStreamBytes = 3000017 };

/* It gives, or expects, the bytes of a pattern, and fails at `failure` unless that is 0. */
typedef struct stream {
  pthread_t thread;
  size_t position;
  size_t failure;
} stream;

static unsigned char pattern(size_t position) { return (unsigned char)(position * 7 + position / 251); }

static ptrdiff_t give(void* user, void* buffer, size_t size) {
  stream* in = user;
  CHECK(pthread_equal(in->thread, pthread_self()));
  if (in->failure != 0 && in->position >= in->failure) return -ECONNRESET;
  size_t count = 0;
  while (count < size && count < 5000 && in->position < kStreamBytes)
    ((unsigned char*)buffer)[count++] = pattern(in->position++);
  return (ptrdiff_t)count;
}

static int expect(void* user, const void* bytes, size_t size) {
  stream* out = user;
  CHECK(pthread_equal(out->thread, pthread_self()));
  if (out->failure != 0 && out->position >= out->failure) return ENOSPC;
  for (size_t i = 0; i < size; ++i) CHECK(((const unsigned char*)bytes)[i] == pattern(out->position++));
  return 0;
}

static int pass_through(void* user, const void* bytes, size_t size) {
  (void)bytes, (void)size;
  CHECK(pthread_equal(*(pthread_t*)user, pthread_self()));
  /* The context is in the middle of a call. */
  CHECK(latcrypt_on_warning(context, NULL, NULL) == LATCRYPT_REQUEST);
  return 0;
}

static int fail_late(void* user, const void* bytes, size_t size) {
  (void)bytes, (void)size;
  return ((const stream*)user)->position > 0 ? -1 : 0;
}

static ptrdiff_t overclaim(void* user, void* buffer, size_t size) {
  (void)user, (void)buffer;
  return (ptrdiff_t)size + 1;
}

static int give_up(void* user, const char* stage, uint64_t done, uint64_t total) {
  (void)user, (void)done, (void)total;
  return *stage != '\0';
}

static latcrypt_status encrypt_stream(const key_pair* me, latcrypt_read_fn read, size_t failure,
                                      latcrypt_sink* out) {
  stream state = {pthread_self(), 0, failure};
  latcrypt_source* in;
  OK(latcrypt_source_callback(context, read, &state, &in));
  const latcrypt_status status = latcrypt_encrypt_to(context, me->public_key, NULL, in, out);
  latcrypt_source_free(in);
  return status;
}

static latcrypt_status decrypt_stream(const key_pair* me, latcrypt_source* in, size_t failure) {
  stream state = {pthread_self(), 0, failure};
  latcrypt_sink* out;
  OK(latcrypt_sink_callback(context, expect, &state, &out));
  const latcrypt_status status = latcrypt_decrypt(context, me->secret_key, NULL, in, out);
  latcrypt_sink_free(out);
  CHECK((status == LATCRYPT_OK) == (state.position == kStreamBytes));
  return status;
}

void test_callbacks(void) {
  const key_pair me = set_up("pre-bv", NULL, NULL);
  latcrypt_sink* sealed = memory();
  OK(encrypt_stream(&me, give, 0, sealed));
  OK(decrypt_stream(&me, content_of(sealed), 0));
  FAILS(LATCRYPT_SYSTEM, "reads", encrypt_stream(&me, give, 100000, memory()));
  CHECK(latcrypt_error_errno(context) == ECONNRESET);
  FAILS(LATCRYPT_SYSTEM, "writes", decrypt_stream(&me, content_of(sealed), 100000));
  CHECK(latcrypt_error_errno(context) == ENOSPC);
  FAILS(LATCRYPT_REQUEST, "more bytes", encrypt_stream(&me, overclaim, 0, memory()));

  /* A retry would seal only the rest of a source. A call that has read nothing leaves it usable. */
  stream state = {pthread_self(), 0, 0};
  latcrypt_source* once;
  latcrypt_sink* failing;
  OK(latcrypt_source_callback(context, give, &state, &once));
  OK(latcrypt_sink_callback(context, fail_late, &state, &failing));
  FAILS(LATCRYPT_REQUEST, "key is NULL", latcrypt_encrypt_to(context, NULL, NULL, once, memory()));
  FAILS(LATCRYPT_SYSTEM, "returned -1", latcrypt_encrypt_to(context, me.public_key, NULL, once, failing));
  CHECK(latcrypt_error_errno(context) == EIO);
  FAILS(LATCRYPT_REQUEST, "already read", latcrypt_encrypt_to(context, me.public_key, NULL, once, memory()));
  latcrypt_sink_free(failing);
  latcrypt_source_free(once);

  /* A ciphertext that is cut short gives its start, which the sink then withholds. */
  const void* bytes;
  size_t size;
  latcrypt_source* cut;
  latcrypt_sink* out = memory();
  OK(latcrypt_sink_bytes(context, sealed, &bytes, &size));
  OK(latcrypt_source_memory(context, bytes, size - 1, &cut));
  FAILS(LATCRYPT_DAMAGED, "", latcrypt_decrypt(context, me.secret_key, NULL, cut, out));
  FAILS(LATCRYPT_REQUEST, "void", latcrypt_sink_bytes(context, out, &bytes, &size));
  CHECK(bytes == NULL && size == 0);
  latcrypt_source_free(cut);

  /* The library's threads make a key-policy ciphertext, and still none of them calls back. */
  pthread_t self = pthread_self();
  const key_pair org = set_up("kpabe", schema_of(kOffice), NULL);
  OK(latcrypt_sink_callback(context, pass_through, &self, &out));
  OK(latcrypt_encrypt_attributes(context, org.public_key, NULL, NULL, text("memo"), out));
  latcrypt_sink_free(out);

  OK(latcrypt_on_progress(context, give_up, NULL));
  FAILS(LATCRYPT_SYSTEM, "abandoned", encrypt_stream(&me, give, 0, memory()));
  CHECK(latcrypt_error_errno(context) == ECANCELED);
  OK(latcrypt_on_progress(context, NULL, NULL));
  OK(decrypt_stream(&me, content_of(sealed), 0));
}

void test_misuse(void) {
  latcrypt_context* none = context;
  CHECK(latcrypt_context_new((latcrypt_backend)77, 0, 0, &none) == LATCRYPT_REQUEST && none == NULL);
  CHECK(latcrypt_context_new(LATCRYPT_BACKEND_CPU, 0, 0, NULL) == LATCRYPT_REQUEST);
  CHECK(latcrypt_verify(NULL, NULL, NULL, NULL) == LATCRYPT_REQUEST && *latcrypt_error_message(NULL) != '\0');
  CHECK(strchr(latcrypt_version(), '.') != NULL && *latcrypt_public_key_scheme(NULL) == '\0');

  const key_pair me = set_up("gpv", NULL, NULL);
  latcrypt_public_key* public_key = me.public_key;
  latcrypt_secret_key* secret_key = me.secret_key;
  FAILS(LATCRYPT_REQUEST, "no scheme 'r\\x1bsa'",
        latcrypt_setup(context, "r\033sa", NULL, NULL, &public_key, &secret_key));
  CHECK(public_key == NULL && secret_key == NULL);
  FAILS(LATCRYPT_REQUEST, "schema is NULL",
        latcrypt_setup(context, "cpabe", NULL, NULL, &public_key, &secret_key));
  FAILS(LATCRYPT_REQUEST, "no schema",
        latcrypt_setup(context, "ibe", schema_of(kOffice), NULL, &public_key, &secret_key));
  FAILS(LATCRYPT_REQUEST, "result is NULL", latcrypt_setup(context, "gpv", NULL, NULL, &public_key, NULL));
  FAILS(LATCRYPT_REQUEST, "key is NULL", latcrypt_sign(context, NULL, NULL, text(""), memory()));
  FAILS(LATCRYPT_REQUEST, "source is NULL", latcrypt_sign(context, me.secret_key, NULL, NULL, memory()));
  FAILS(LATCRYPT_REQUEST, "sink is NULL", latcrypt_sign(context, me.secret_key, NULL, text(""), NULL));
  FAILS(LATCRYPT_REQUEST, "no key", latcrypt_decrypt_any(context, NULL, 0, NULL, text(""), memory()));
  FAILS(LATCRYPT_REQUEST, "LATCRYPT_COMPRESS does not apply",
        latcrypt_sign(context, me.secret_key, flags(LATCRYPT_COMPRESS), text(""), memory()));
  latcrypt_options* options;
  FAILS(LATCRYPT_REQUEST, "no flag 1 << 30", latcrypt_options_new(context, 1U << 30, &options));
  latcrypt_schema* schema;
  FAILS(LATCRYPT_REQUEST, "", latcrypt_schema_parse(context, "{\"attributes\": [", &schema));
  latcrypt_policy* policy;
  FAILS(LATCRYPT_REQUEST, "column",
        latcrypt_policy_parse(context, schema_of(kOffice), "hr and", NULL, &policy));
  FAILS(LATCRYPT_REQUEST, "", latcrypt_public_key_load(context, text("hello"), &public_key));
}

typedef struct shared {
  latcrypt_ledger* ledger;
  const latcrypt_public_key* key;
  const latcrypt_policy* policy;
  const latcrypt_options* options;
} shared;

static void* work(void* argument) {
  const shared* all = argument;
  latcrypt_context* own;
  latcrypt_secret_key* key;
  latcrypt_source *plain, *sealed;
  latcrypt_sink *middle, *out;
  const void* bytes;
  size_t size;
  OK(latcrypt_context_new(LATCRYPT_BACKEND_AUTO, 0, 1, &own));
  OK(latcrypt_issue_policy(own, all->ledger, "worker", all->policy, NULL, &key));
  OK(latcrypt_source_memory(own, "memo", 4, &plain));
  OK(latcrypt_sink_memory(own, &middle));
  OK(latcrypt_encrypt_attributes(own, all->key, LIST("hr"), all->options, plain, middle));
  OK(latcrypt_sink_bytes(own, middle, &bytes, &size));
  OK(latcrypt_source_memory(own, bytes, size, &sealed));
  OK(latcrypt_sink_memory(own, &out));
  OK(latcrypt_decrypt(own, key, NULL, sealed, out));
  latcrypt_source_free(plain);
  latcrypt_source_free(sealed);
  latcrypt_sink_free(middle);
  latcrypt_secret_key_free(key);
  latcrypt_context_free(own);
  return out;
}

void test_threads(void) {
  latcrypt_schema* schema = schema_of(kOffice);
  const key_pair org = set_up("kpabe-compact", schema, NULL);
  shared all = {NULL, org.public_key, policy_of(schema, "hr"), flags(LATCRYPT_COMPRESS)};
  OK(latcrypt_ledger_start(context, org.secret_key, &all.ledger));
  pthread_t threads[4];
  for (size_t i = 0; i < 4; ++i) CHECK(pthread_create(&threads[i], NULL, work, &all) == 0);
  for (size_t i = 0; i < 4; ++i) {
    void* out = NULL;
    CHECK(pthread_join(threads[i], &out) == 0 && equals(out, "memo"));
    latcrypt_sink_free(out);
  }
  latcrypt_sink* list = memory();
  OK(latcrypt_ledger_keys(context, all.ledger, list));
  CHECK(contains(list, "\"serial\":3") && !contains(list, "\"serial\":4"));
  latcrypt_ledger_free(all.ledger);
}
