#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

latcrypt_context* context;
char warning[512];
const char* const kOffice =
    "{\"attributes\": [{\"name\": \"hr\", \"type\": \"bool\"}, {\"name\": \"legal\", \"type\": \"bool\"}]}";

/* Each entry holds one handle. The others stay NULL, which every free function takes. */
static struct held {
  latcrypt_source* source;
  latcrypt_sink* sink;
  latcrypt_options* options;
  latcrypt_schema* schema;
  latcrypt_policy* policy;
  latcrypt_public_key* public_key;
  latcrypt_secret_key* secret_key;
} held[512];
static size_t held_count;

static struct held* hold(void) {
  CHECK(held_count < sizeof held / sizeof *held);
  return &held[held_count++];
}

/* The oldest go first, so a policy outlives its schema, and a source the sink that it has read. */
static void release(void) {
  for (size_t i = 0; i < held_count; ++i) {
    latcrypt_source_free(held[i].source);
    latcrypt_sink_free(held[i].sink);
    latcrypt_options_free(held[i].options);
    latcrypt_schema_free(held[i].schema);
    latcrypt_policy_free(held[i].policy);
    latcrypt_public_key_free(held[i].public_key);
    latcrypt_secret_key_free(held[i].secret_key);
  }
  memset(held, 0, sizeof held);
  held_count = 0;
}

void check(int holds, const char* text, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, latcrypt_error_message(context));
  _exit(EXIT_FAILURE);
}

int message_has(const char* part) {
  const char* message = latcrypt_error_message(context);
  return *message != '\0' && strstr(message, part) != NULL;
}

latcrypt_source* text(const char* bytes) {
  struct held* entry = hold();
  OK(latcrypt_source_memory(context, bytes, strlen(bytes), &entry->source));
  return entry->source;
}

latcrypt_source* content_of(const latcrypt_sink* sink) {
  struct held* entry = hold();
  const void* bytes;
  size_t size;
  OK(latcrypt_sink_bytes(context, sink, &bytes, &size));
  OK(latcrypt_source_memory(context, bytes, size, &entry->source));
  return entry->source;
}

latcrypt_source* file(const char* path) {
  struct held* entry = hold();
  OK(latcrypt_source_file(context, path, &entry->source));
  return entry->source;
}

latcrypt_sink* memory(void) {
  struct held* entry = hold();
  OK(latcrypt_sink_memory(context, &entry->sink));
  return entry->sink;
}

latcrypt_options* flags(unsigned sum) {
  struct held* entry = hold();
  OK(latcrypt_options_new(context, sum, &entry->options));
  return entry->options;
}

latcrypt_schema* schema_of(const char* json) {
  struct held* entry = hold();
  OK(latcrypt_schema_parse(context, json, &entry->schema));
  return entry->schema;
}

latcrypt_policy* policy_of(const latcrypt_schema* schema, const char* words) {
  struct held* entry = hold();
  OK(latcrypt_policy_parse(context, schema, words, NULL, &entry->policy));
  return entry->policy;
}

latcrypt_public_key** public_place(void) { return &hold()->public_key; }

latcrypt_secret_key** secret_place(void) { return &hold()->secret_key; }

key_pair set_up(const char* scheme, const latcrypt_schema* schema, const latcrypt_options* options) {
  struct held* entry = hold();
  OK(latcrypt_setup(context, scheme, schema, options, &entry->public_key, &entry->secret_key));
  CHECK(strcmp(latcrypt_public_key_scheme(entry->public_key), scheme) == 0);
  CHECK(strcmp(latcrypt_secret_key_scheme(entry->secret_key), scheme) == 0);
  return (key_pair){entry->public_key, entry->secret_key};
}

int equals(const latcrypt_sink* sink, const char* expected) {
  const void* bytes;
  size_t size;
  OK(latcrypt_sink_bytes(context, sink, &bytes, &size));
  return size == strlen(expected) && memcmp(bytes, expected, size) == 0;
}

int contains(const latcrypt_sink* sink, const char* part) {
  const void* bytes;
  size_t size;
  OK(latcrypt_sink_bytes(context, sink, &bytes, &size));
  for (size_t at = 0; at + strlen(part) <= size; ++at) {
    if (memcmp((const char*)bytes + at, part, strlen(part)) == 0) return 1;
  }
  return 0;
}

int opens(const latcrypt_secret_key* key, const latcrypt_sink* ciphertext, const char* expected) {
  latcrypt_sink* out = memory();
  return latcrypt_decrypt(context, key, NULL, content_of(ciphertext), out) == LATCRYPT_OK &&
         equals(out, expected);
}

latcrypt_status try_to_open(const latcrypt_secret_key* key, const latcrypt_sink* ciphertext) {
  return latcrypt_decrypt(context, key, NULL, content_of(ciphertext), memory());
}

static void keep_warning(void* user, int reason, const char* message) {
  (void)reason;
  snprintf(user, sizeof warning, "%s", message);
}

int main(void) {
  void (*const tests[])(void) = {test_key_policy,     test_ciphertext_policy_and_identities,
                                 test_signatures,     test_signed_files,
                                 test_resealing,      test_reencryption,
                                 test_inner_products, test_tables,
                                 test_ledger,         test_rotation,
                                 test_key_files,      test_callbacks,
                                 test_misuse,         test_threads};
  char folder[] = "capi-XXXXXX";
  CHECK(mkdtemp(folder) != NULL && chdir(folder) == 0);
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    OK(latcrypt_context_new(LATCRYPT_BACKEND_CPU, 0, 2, &context));
    OK(latcrypt_on_warning(context, keep_warning, warning));
    warning[0] = '\0';
    tests[i]();
    /* The handles outlive the context that made them. */
    latcrypt_context_free(context);
    context = NULL;
    release();
  }
  /* This fails if a sink has left a file behind. */
  CHECK(chdir("..") == 0 && rmdir(folder) == 0);
  printf("%zu tests passed\n", sizeof tests / sizeof *tests);
  return EXIT_SUCCESS;
}
