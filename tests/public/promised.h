/* What compiled C programs count on. compatibility.bats holds latcrypt.h to it. */
#include <stddef.h>
#include <stdint.h>
typedef struct latcrypt_context latcrypt_context;
typedef struct latcrypt_source latcrypt_source;
typedef struct latcrypt_sink latcrypt_sink;
typedef struct latcrypt_options latcrypt_options;
typedef struct latcrypt_schema latcrypt_schema;
typedef struct latcrypt_policy latcrypt_policy;
typedef struct latcrypt_public_key latcrypt_public_key;
typedef struct latcrypt_secret_key latcrypt_secret_key;
typedef struct latcrypt_ledger latcrypt_ledger;
typedef enum latcrypt_status {
  LATCRYPT_OK = 0,
  LATCRYPT_SYSTEM = 1,
  LATCRYPT_REQUEST = 2,
  LATCRYPT_DENIED = 3,
  LATCRYPT_DAMAGED = 4,
  LATCRYPT_UNAVAILABLE = 5,
  LATCRYPT_PASSPHRASE = 6,
  LATCRYPT_AUTHORITY = 7
} latcrypt_status;
typedef enum latcrypt_backend {
  LATCRYPT_BACKEND_AUTO = 0,
  LATCRYPT_BACKEND_CPU = 1,
  LATCRYPT_BACKEND_CUDA = 2,
  LATCRYPT_BACKEND_REFERENCE = 3
} latcrypt_backend;
const char* latcrypt_version(void);
latcrypt_status latcrypt_context_new(latcrypt_backend backend, unsigned device, unsigned threads,
                                     latcrypt_context** context);
void latcrypt_context_free(latcrypt_context* context);
const char* latcrypt_error_message(const latcrypt_context* context);
const char* latcrypt_error_subject(const latcrypt_context* context);
int latcrypt_error_reason(const latcrypt_context* context);
int latcrypt_error_errno(const latcrypt_context* context);
typedef void (*latcrypt_warning_fn)(void* user, int reason, const char* message);
typedef int (*latcrypt_progress_fn)(void* user, const char* stage, uint64_t done, uint64_t total);
latcrypt_status latcrypt_on_warning(latcrypt_context* context, latcrypt_warning_fn callback, void* user);
latcrypt_status latcrypt_on_progress(latcrypt_context* context, latcrypt_progress_fn callback, void* user);
typedef enum latcrypt_flag {
  LATCRYPT_ARMOR = 1 << 0,
  LATCRYPT_COMPRESS = 1 << 1,
  LATCRYPT_OVERWRITE = 1 << 2,
  LATCRYPT_SECRET = 1 << 3,
  LATCRYPT_ALL = 1 << 4,
  LATCRYPT_TRUST_PROXY = 1 << 5,
  LATCRYPT_CHECKED_ONLY = 1 << 6,
  LATCRYPT_SMALL_PARAMS = 1 << 7,
  LATCRYPT_QUOTED_LINES = 1 << 8,
  LATCRYPT_ALLOW_PARTIAL = 1 << 9,
  LATCRYPT_CSV = 1 << 10,
  LATCRYPT_LIBSVM = 1 << 11,
  LATCRYPT_HEADER = 1 << 12,
  LATCRYPT_SCORES = 1 << 13,
  LATCRYPT_DROP_SIGNATURE = 1 << 14
} latcrypt_flag;
latcrypt_status latcrypt_options_new(latcrypt_context* context, unsigned flags, latcrypt_options** options);
void latcrypt_options_free(latcrypt_options* options);
latcrypt_status latcrypt_options_passphrase(latcrypt_context* context, latcrypt_options* options,
                                            const void* bytes, size_t size);
latcrypt_status latcrypt_options_work_factor(latcrypt_context* context, latcrypt_options* options,
                                             unsigned work_factor);
latcrypt_status latcrypt_options_label_column(latcrypt_context* context, latcrypt_options* options,
                                              size_t column);
latcrypt_status latcrypt_options_restrict(latcrypt_context* context, latcrypt_options* options,
                                          const char* attribute, const char* const* columns);
latcrypt_status latcrypt_options_max_envelope_bytes(latcrypt_context* context, latcrypt_options* options,
                                                    uint64_t bytes);
latcrypt_status latcrypt_options_where(latcrypt_context* context, latcrypt_options* options,
                                       const char* policy);
latcrypt_status latcrypt_options_sign(latcrypt_context* context, latcrypt_options* options,
                                      const latcrypt_secret_key* signer);
latcrypt_status latcrypt_options_from(latcrypt_context* context, latcrypt_options* options,
                                      const latcrypt_public_key* signer);
typedef ptrdiff_t (*latcrypt_read_fn)(void* user, void* buffer, size_t size);
typedef int (*latcrypt_write_fn)(void* user, const void* bytes, size_t size);
latcrypt_status latcrypt_source_callback(latcrypt_context* context, latcrypt_read_fn callback, void* user,
                                         latcrypt_source** source);
latcrypt_status latcrypt_source_memory(latcrypt_context* context, const void* bytes, size_t size,
                                       latcrypt_source** source);
latcrypt_status latcrypt_source_file(latcrypt_context* context, const char* path, latcrypt_source** source);
void latcrypt_source_free(latcrypt_source* source);
latcrypt_status latcrypt_sink_callback(latcrypt_context* context, latcrypt_write_fn callback, void* user,
                                       latcrypt_sink** sink);
latcrypt_status latcrypt_sink_memory(latcrypt_context* context, latcrypt_sink** sink);
latcrypt_status latcrypt_sink_file(latcrypt_context* context, const char* path, unsigned flags,
                                   latcrypt_sink** sink);
latcrypt_status latcrypt_sink_commit(latcrypt_context* context, latcrypt_sink* sink);
latcrypt_status latcrypt_sink_bytes(latcrypt_context* context, const latcrypt_sink* sink, const void** bytes,
                                    size_t* size);
void latcrypt_sink_free(latcrypt_sink* sink);
latcrypt_status latcrypt_schema_parse(latcrypt_context* context, const char* json, latcrypt_schema** schema);
const char* latcrypt_schema_json(const latcrypt_schema* schema);
void latcrypt_schema_free(latcrypt_schema* schema);
latcrypt_status latcrypt_policy_parse(latcrypt_context* context, const latcrypt_schema* schema,
                                      const char* text, const char* const* grants, latcrypt_policy** policy);
const char* latcrypt_policy_text(const latcrypt_policy* policy);
latcrypt_status latcrypt_policy_check(latcrypt_context* context, const latcrypt_policy* policy,
                                      const char* const* attributes);
latcrypt_status latcrypt_policy_explain(latcrypt_context* context, const latcrypt_policy* policy,
                                        const latcrypt_public_key* key, latcrypt_sink* json);
void latcrypt_policy_free(latcrypt_policy* policy);
latcrypt_status latcrypt_setup(latcrypt_context* context, const char* scheme, const latcrypt_schema* schema,
                               const latcrypt_options* options, latcrypt_public_key** public_key,
                               latcrypt_secret_key** secret_key);
latcrypt_status latcrypt_setup_ipfe(latcrypt_context* context, size_t length, const char* max_x,
                                    const char* step_x, const char* max_y, const char* step_y,
                                    latcrypt_public_key** public_key, latcrypt_secret_key** secret_key);
latcrypt_status latcrypt_setup_model(latcrypt_context* context, latcrypt_source* model, size_t length,
                                     const char* max_x, const char* step_x, latcrypt_public_key** public_key,
                                     latcrypt_secret_key** secret_key);
latcrypt_status latcrypt_public_key_load(latcrypt_context* context, latcrypt_source* in,
                                         latcrypt_public_key** key);
latcrypt_status latcrypt_public_key_save(latcrypt_context* context, const latcrypt_public_key* key,
                                         const latcrypt_options* options, latcrypt_sink* out);
const char* latcrypt_public_key_scheme(const latcrypt_public_key* key);
const char* latcrypt_public_key_fingerprint(const latcrypt_public_key* key);
latcrypt_status latcrypt_public_key_schema(latcrypt_context* context, const latcrypt_public_key* key,
                                           latcrypt_schema** schema);
void latcrypt_public_key_free(latcrypt_public_key* key);
latcrypt_status latcrypt_secret_key_load(latcrypt_context* context, const latcrypt_options* options,
                                         latcrypt_source* in, latcrypt_secret_key** key);
latcrypt_status latcrypt_secret_key_save(latcrypt_context* context, const latcrypt_secret_key* key,
                                         const latcrypt_options* options, latcrypt_sink* out);
const char* latcrypt_secret_key_scheme(const latcrypt_secret_key* key);
const char* latcrypt_secret_key_kind(const latcrypt_secret_key* key);
latcrypt_status latcrypt_secret_key_schema(latcrypt_context* context, const latcrypt_secret_key* key,
                                           latcrypt_schema** schema);
void latcrypt_secret_key_free(latcrypt_secret_key* key);
latcrypt_status latcrypt_keygen_policy(latcrypt_context* context, const latcrypt_secret_key* master,
                                       const latcrypt_policy* policy, const latcrypt_options* options,
                                       latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_attributes(latcrypt_context* context, const latcrypt_secret_key* master,
                                           const char* const* attributes, latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_identity(latcrypt_context* context, const latcrypt_secret_key* master,
                                         const char* identity, latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_reencryption(latcrypt_context* context, const latcrypt_secret_key* delegator,
                                             const latcrypt_public_key* recipient, latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_vectors(latcrypt_context* context, const latcrypt_secret_key* master,
                                        const latcrypt_options* options, latcrypt_source* vectors,
                                        latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_model(latcrypt_context* context, const latcrypt_secret_key* master,
                                      latcrypt_source* model, latcrypt_secret_key** key);
latcrypt_status latcrypt_inspect(latcrypt_context* context, const latcrypt_public_key* key,
                                 latcrypt_source* in, latcrypt_sink* json);
latcrypt_status latcrypt_encrypt_attributes(latcrypt_context* context, const latcrypt_public_key* key,
                                            const char* const* attributes, const latcrypt_options* options,
                                            latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_encrypt_policy(latcrypt_context* context, const latcrypt_public_key* key,
                                        const latcrypt_policy* policy, const latcrypt_options* options,
                                        latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_encrypt_identities(latcrypt_context* context, const latcrypt_public_key* key,
                                            const char* const* identities, const latcrypt_options* options,
                                            latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_encrypt_to(latcrypt_context* context, const latcrypt_public_key* key,
                                    const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_encrypt_rows(latcrypt_context* context, const latcrypt_public_key* key,
                                      const latcrypt_options* options, latcrypt_source* rows,
                                      latcrypt_sink* out);
latcrypt_status latcrypt_decrypt(latcrypt_context* context, const latcrypt_secret_key* key,
                                 const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_decrypt_any(latcrypt_context* context, latcrypt_secret_key* const* keys,
                                     size_t count, const latcrypt_options* options, latcrypt_source* in,
                                     latcrypt_sink* out);
latcrypt_status latcrypt_reseal(latcrypt_context* context, latcrypt_secret_key* const* keys, size_t count,
                                const latcrypt_public_key* to, const char* const* attributes,
                                const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_eval(latcrypt_context* context, const latcrypt_public_key* key,
                              const latcrypt_policy* policy, const latcrypt_options* options,
                              latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_reencrypt(latcrypt_context* context, const latcrypt_secret_key* key,
                                   const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_classify(latcrypt_context* context, const latcrypt_secret_key* key,
                                  const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_sign(latcrypt_context* context, const latcrypt_secret_key* key,
                              const latcrypt_options* options, latcrypt_source* message,
                              latcrypt_sink* signature);
latcrypt_status latcrypt_verify(latcrypt_context* context, const latcrypt_public_key* key,
                                latcrypt_source* message, latcrypt_source* signature);
latcrypt_status latcrypt_seal_table(latcrypt_context* context, const latcrypt_public_key* key,
                                    const char* const* attributes, const latcrypt_options* options,
                                    latcrypt_source* table, latcrypt_sink* out);
latcrypt_status latcrypt_open_table(latcrypt_context* context, latcrypt_secret_key* const* keys, size_t count,
                                    const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
latcrypt_status latcrypt_ledger_start(latcrypt_context* context, const latcrypt_secret_key* master,
                                      latcrypt_ledger** ledger);
latcrypt_status latcrypt_ledger_open(latcrypt_context* context, const latcrypt_secret_key* master,
                                     const char* path, latcrypt_ledger** ledger);
latcrypt_status latcrypt_ledger_move(latcrypt_context* context, latcrypt_ledger* ledger, const char* path,
                                     unsigned flags);
void latcrypt_ledger_free(latcrypt_ledger* ledger);
latcrypt_status latcrypt_issue_policy(latcrypt_context* context, latcrypt_ledger* ledger, const char* holder,
                                      const latcrypt_policy* policy, const latcrypt_options* options,
                                      latcrypt_secret_key** key);
latcrypt_status latcrypt_issue_attributes(latcrypt_context* context, latcrypt_ledger* ledger,
                                          const char* holder, const char* const* attributes,
                                          latcrypt_secret_key** key);
latcrypt_status latcrypt_issue_identity(latcrypt_context* context, latcrypt_ledger* ledger,
                                        const char* holder, const char* identity, latcrypt_secret_key** key);
latcrypt_status latcrypt_ledger_keys(latcrypt_context* context, const latcrypt_ledger* ledger,
                                     latcrypt_sink* json);
latcrypt_status latcrypt_revoke_holder(latcrypt_context* context, latcrypt_ledger* ledger,
                                       const char* holder);
latcrypt_status latcrypt_revoke_serial(latcrypt_context* context, latcrypt_ledger* ledger, uint32_t serial);
latcrypt_status latcrypt_ledger_public_key(latcrypt_context* context, const latcrypt_ledger* ledger,
                                           latcrypt_public_key** key);
latcrypt_status latcrypt_ledger_publish(latcrypt_context* context, latcrypt_ledger* ledger, const char* path,
                                        const latcrypt_options* options);
typedef int (*latcrypt_reissue_fn)(void* user, const char* holder, uint32_t serial, latcrypt_secret_key* key);
latcrypt_status latcrypt_rotate(latcrypt_context* context, const latcrypt_ledger* ledger, const char* scheme,
                                const latcrypt_schema* schema, latcrypt_reissue_fn callback, void* user,
                                latcrypt_ledger** new_ledger, latcrypt_secret_key** new_master);
