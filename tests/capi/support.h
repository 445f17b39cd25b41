/* What the tests of latcrypt.h share. The first check that fails ends the program. */
#ifndef LATCRYPT_TEST_SUPPORT_H
#define LATCRYPT_TEST_SUPPORT_H

#include <latcrypt.h>

#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == LATCRYPT_OK)
/* Expects that status, and a message in which `part` occurs. */
#define FAILS(status, part, call) CHECK((call) == (status) && message_has(part))
#define LIST(...) ((const char* const[]){__VA_ARGS__, NULL})

extern latcrypt_context* context;
/* The context's last warning. */
extern char warning[512];

void check(int holds, const char* text, const char* file, int line);
int message_has(const char* part);

/* The handles of these functions are freed when the test ends. */
latcrypt_source* text(const char* bytes);
latcrypt_source* content_of(const latcrypt_sink* sink);
latcrypt_source* file(const char* path);
latcrypt_sink* memory(void);
latcrypt_options* flags(unsigned sum);
latcrypt_schema* schema_of(const char* json);
latcrypt_policy* policy_of(const latcrypt_schema* schema, const char* words);
/* These return a place for a key, which is freed then too. */
latcrypt_public_key** public_place(void);
latcrypt_secret_key** secret_place(void);

typedef struct key_pair {
  latcrypt_public_key* public_key;
  latcrypt_secret_key* secret_key;
} key_pair;
key_pair set_up(const char* scheme, const latcrypt_schema* schema, const latcrypt_options* options);

int equals(const latcrypt_sink* sink, const char* expected);
int contains(const latcrypt_sink* sink, const char* part);
/* Says whether the key opens the ciphertext, and finds that text. */
int opens(const latcrypt_secret_key* key, const latcrypt_sink* ciphertext, const char* expected);
latcrypt_status try_to_open(const latcrypt_secret_key* key, const latcrypt_sink* ciphertext);

/* A schema of the bools hr and legal. */
extern const char* const kOffice;

/* Each runs in an empty folder, and removes the files that it makes. */
void test_key_policy(void);
void test_ciphertext_policy_and_identities(void);
void test_signatures(void);
void test_signed_files(void);
void test_resealing(void);
void test_reencryption(void);
void test_inner_products(void);
void test_tables(void);
void test_ledger(void);
void test_rotation(void);
void test_key_files(void);
void test_callbacks(void);
void test_misuse(void);
void test_threads(void);

#endif
