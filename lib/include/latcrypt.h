/* latcrypt for C99, and for any language that can call C. docs/c.md is the guide.
 *
 * Errors. A function that can fail takes a context first, and returns LATCRYPT_OK or the cause. The context
 * then describes the failure. A null pointer where one is needed gives LATCRYPT_REQUEST.
 *
 * Ownership. A function returns a new handle through its last parameters, and sets them to NULL if it fails.
 * The caller frees each handle once, in any order, with the function for its type, which also takes NULL.
 * No function keeps a pointer that it was given, unless it says so. A string that is returned belongs to
 * its handle.
 *
 * Threads. A context, a source or a sink serves one thread at a time. Keys, schemas, policies and ledgers may
 * be shared by any number of threads, and so may options while nobody sets them. Callbacks run on the calling
 * thread. They must return, and must not use the context of the call that they serve.
 *
 * Text is UTF-8, and ends with a zero byte. A list is an array of texts that ends with NULL; NULL itself is
 * the empty list. An attribute is "name=value", or "name" for a bool that is true.
 */
#ifndef LATCRYPT_H
#define LATCRYPT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct latcrypt_context latcrypt_context;
typedef struct latcrypt_source latcrypt_source;
typedef struct latcrypt_sink latcrypt_sink;
typedef struct latcrypt_options latcrypt_options;
typedef struct latcrypt_schema latcrypt_schema;
typedef struct latcrypt_policy latcrypt_policy;
typedef struct latcrypt_public_key latcrypt_public_key;
typedef struct latcrypt_secret_key latcrypt_secret_key;
typedef struct latcrypt_ledger latcrypt_ledger;

/* ---- Contexts and errors ---- */

/* The values are the command line's exit codes. */
typedef enum latcrypt_status {
  LATCRYPT_OK = 0,
  LATCRYPT_SYSTEM = 1,      /* A missing file, a full disk, no memory, a callback that failed. */
  LATCRYPT_REQUEST = 2,     /* A wrong argument, policy or value; a file of the wrong kind; a limit passed. */
  LATCRYPT_DENIED = 3,      /* The policy does not hold, or the file is for someone else. */
  LATCRYPT_DAMAGED = 4,     /* A key, ciphertext or signature is damaged, cut short or forged. */
  LATCRYPT_UNAVAILABLE = 5, /* The back end is not available. */
  LATCRYPT_PASSPHRASE = 6,  /* The passphrase is wrong. */
  LATCRYPT_AUTHORITY = 7    /* The files belong to different authorities. */
} latcrypt_status;

typedef enum latcrypt_backend {
  LATCRYPT_BACKEND_AUTO = 0,
  LATCRYPT_BACKEND_CPU = 1,
  LATCRYPT_BACKEND_CUDA = 2,
  LATCRYPT_BACKEND_REFERENCE = 3
} latcrypt_backend;

/* Returns the library's release, such as "1.2.0". */
const char* latcrypt_version(void);

/* `device` says which GPU. With 0 `threads`, there is one for each core. */
latcrypt_status latcrypt_context_new(latcrypt_backend backend, unsigned device, unsigned threads,
                                     latcrypt_context** context);
void latcrypt_context_free(latcrypt_context* context);

/* These describe the context's last call until its next one. After a success they give "" or 0. The message
 * is one line, holds no secret, and is safe to print. */
const char* latcrypt_error_message(const latcrypt_context* context);
/* The file or attribute that the message is about, or "". */
const char* latcrypt_error_subject(const latcrypt_context* context);
/* One of the numbers in latcrypt/reason.hpp, which never change, or 0. */
int latcrypt_error_reason(const latcrypt_context* context);
/* The errno behind the failure, or 0. */
int latcrypt_error_errno(const latcrypt_context* context);

/* The message lasts until the callback returns. */
typedef void (*latcrypt_warning_fn)(void* user, int reason, const char* message);
/* `total` is 0 if it is not known. Any result but 0 abandons the call, with LATCRYPT_SYSTEM and ECANCELED. */
typedef int (*latcrypt_progress_fn)(void* user, const char* stage, uint64_t done, uint64_t total);
/* The context keeps `user`. Without a callback, or with NULL, nothing is reported. */
latcrypt_status latcrypt_on_warning(latcrypt_context* context, latcrypt_warning_fn callback, void* user);
latcrypt_status latcrypt_on_progress(latcrypt_context* context, latcrypt_progress_fn callback, void* user);

/* ---- Flags and options ---- */

/* Each function names the flags and options that it takes, and refuses any other. */
typedef enum latcrypt_flag {
  LATCRYPT_ARMOR = 1 << 0,        /* Write ASCII armor, which every function reads. */
  LATCRYPT_COMPRESS = 1 << 1,     /* Run zstd first. The length then tells about the content. */
  LATCRYPT_OVERWRITE = 1 << 2,    /* Replace a file that exists. */
  LATCRYPT_SECRET = 1 << 3,       /* Give the file mode 0600, and have it on the disk when it is committed. */
  LATCRYPT_ALL = 1 << 4,          /* Allow a policy that always holds, whose key opens everything. */
  LATCRYPT_TRUST_PROXY = 1 << 5,  /* Do not repeat the work of latcrypt_eval(). That needs an honest proxy. */
  LATCRYPT_CHECKED_ONLY = 1 << 6, /* Refuse a file that cannot be checked by encrypting it again. */
  LATCRYPT_SMALL_PARAMS = 1 << 7, /* Take pre-bv's compact set. A recipient can learn the sender's key. */
  LATCRYPT_QUOTED_LINES = 1 << 8, /* Accept a quoted cell whose lines each read as a row. */
  LATCRYPT_ALLOW_PARTIAL = 1 << 9,  /* Accept a cut that lacks parts which the keys would open. */
  LATCRYPT_CSV = 1 << 10,           /* The rows of numbers are CSV. By default their format is recognised. */
  LATCRYPT_LIBSVM = 1 << 11,        /* They are in LIBSVM's format. */
  LATCRYPT_HEADER = 1 << 12,        /* They have a header, though it looks like numbers. */
  LATCRYPT_SCORES = 1 << 13,        /* Write decision values in place of labels. */
  LATCRYPT_DROP_SIGNATURE = 1 << 14 /* Reseal a signed file without its signature. */
} latcrypt_flag;

/* `flags` is a sum of latcrypt_flag. Wherever options are taken, NULL stands for none. Once a setter has
 * failed, every call refuses the options, so that a passphrase or a restriction is not lost unnoticed. */
latcrypt_status latcrypt_options_new(latcrypt_context* context, unsigned flags, latcrypt_options** options);
void latcrypt_options_free(latcrypt_options* options);

/* The bytes are copied, and the copy is wiped when the options are freed. */
latcrypt_status latcrypt_options_passphrase(latcrypt_context* context, latcrypt_options* options,
                                            const void* bytes, size_t size);
/* From 10 to 20, and 18 by default: each try at a new passphrase takes 2^work_factor KiB of memory. */
latcrypt_status latcrypt_options_work_factor(latcrypt_context* context, latcrypt_options* options,
                                             unsigned work_factor);
/* Leaves this column, counted from 1, out of rows of numbers. 0 says that every column is data. */
latcrypt_status latcrypt_options_label_column(latcrypt_context* context, latcrypt_options* options,
                                              size_t column);
/* Seals the cells of these columns under their row's attributes, with the restricted bool `attribute` true.
 * Calls add up. */
latcrypt_status latcrypt_options_restrict(latcrypt_context* context, latcrypt_options* options,
                                          const char* attribute, const char* const* columns);
/* A table whose envelopes would take more than this is refused. The default is 256 MB. */
latcrypt_status latcrypt_options_max_envelope_bytes(latcrypt_context* context, latcrypt_options* options,
                                                    uint64_t bytes);
/* Opens only the rows that also satisfy this policy. */
latcrypt_status latcrypt_options_where(latcrypt_context* context, latcrypt_options* options,
                                       const char* policy);
/* Signs the content and its readers, inside the ciphertext, with this gpv key. */
latcrypt_status latcrypt_options_sign(latcrypt_context* context, latcrypt_options* options,
                                      const latcrypt_secret_key* signer);
/* Opens only what this gpv key has signed, and gives LATCRYPT_DAMAGED for any other file. Calls add up, and
 * any one of the signers will do. */
latcrypt_status latcrypt_options_from(latcrypt_context* context, latcrypt_options* options,
                                      const latcrypt_public_key* signer);

/* ---- Sources and sinks ---- */

/* Reads up to `size` bytes, and returns how many: 0 at the end, or minus an errno. */
typedef ptrdiff_t (*latcrypt_read_fn)(void* user, void* buffer, size_t size);
/* Takes all `size` bytes and returns 0, or returns an errno. */
typedef int (*latcrypt_write_fn)(void* user, const void* bytes, size_t size);

/* A source serves one call: once that has read from it, even if it then failed, another gives
 * LATCRYPT_REQUEST. The first two keep `user` and `bytes` until it is freed. */
latcrypt_status latcrypt_source_callback(latcrypt_context* context, latcrypt_read_fn callback, void* user,
                                         latcrypt_source** source);
latcrypt_status latcrypt_source_memory(latcrypt_context* context, const void* bytes, size_t size,
                                       latcrypt_source** source);
latcrypt_status latcrypt_source_file(latcrypt_context* context, const char* path, latcrypt_source** source);
void latcrypt_source_free(latcrypt_source* source);

/* A call may fail after it has written some bytes. A callback's owner must then discard them. The sink takes
 * no more, gives none, and cannot be committed. This one keeps `user` until it is freed. */
latcrypt_status latcrypt_sink_callback(latcrypt_context* context, latcrypt_write_fn callback, void* user,
                                       latcrypt_sink** sink);
/* Collects the bytes, and wipes them when it is freed. */
latcrypt_status latcrypt_sink_memory(latcrypt_context* context, latcrypt_sink** sink);
/* The path is untouched until the sink is committed. Flags: OVERWRITE, SECRET. Even with OVERWRITE, nothing
 * replaces a ledger, only a secret key replaces a secret key, and only a master key a master key. */
latcrypt_status latcrypt_sink_file(latcrypt_context* context, const char* path, unsigned flags,
                                   latcrypt_sink** sink);
/* Ends the output, and gives a file its name. Other sinks do not need it. */
latcrypt_status latcrypt_sink_commit(latcrypt_context* context, latcrypt_sink* sink);
/* Gives a memory sink's bytes, which last until it is written to or freed. No zero byte follows them. */
latcrypt_status latcrypt_sink_bytes(latcrypt_context* context, const latcrypt_sink* sink, const void** bytes,
                                    size_t* size);
/* Discards a file that was not committed. */
void latcrypt_sink_free(latcrypt_sink* sink);

/* ---- Schemas and policies ---- */

latcrypt_status latcrypt_schema_parse(latcrypt_context* context, const char* json, latcrypt_schema** schema);
const char* latcrypt_schema_json(const latcrypt_schema* schema);
void latcrypt_schema_free(latcrypt_schema* schema);

/* A key for the policy opens nothing that a restricted attribute marks, unless the list `grants` names it. */
latcrypt_status latcrypt_policy_parse(latcrypt_context* context, const latcrypt_schema* schema,
                                      const char* text, const char* const* grants, latcrypt_policy** policy);
/* Returns how the text was understood. */
const char* latcrypt_policy_text(const latcrypt_policy* policy);
/* Returns LATCRYPT_OK if the policy, as it is written, holds for the attributes, and LATCRYPT_DENIED if not.
 */
latcrypt_status latcrypt_policy_check(latcrypt_context* context, const latcrypt_policy* policy,
                                      const char* const* attributes);
/* Writes the policy's size and cost, as a JSON object. */
latcrypt_status latcrypt_policy_explain(latcrypt_context* context, const latcrypt_policy* policy,
                                        const latcrypt_public_key* key, latcrypt_sink* json);
void latcrypt_policy_free(latcrypt_policy* policy);

/* ---- Keys ---- */

/* `scheme` is "kpabe", "kpabe-compact" or "cpabe", with a schema; or "ibe", "gpv", "pre-bv" or "pre-gsw",
 * with NULL. Options: SMALL_PARAMS, for "pre-bv". */
latcrypt_status latcrypt_setup(latcrypt_context* context, const char* scheme, const latcrypt_schema* schema,
                               const latcrypt_options* options, latcrypt_public_key** public_key,
                               latcrypt_secret_key** secret_key);
/* Makes an authority for inner products of rows x and vectors y. Bounds and steps are decimal numbers, such
 * as "0.001". Where a step is NULL, values must be whole. */
latcrypt_status latcrypt_setup_ipfe(latcrypt_context* context, size_t length, const char* max_x,
                                    const char* step_x, const char* max_y, const char* step_y,
                                    latcrypt_public_key** public_key, latcrypt_secret_key** secret_key);
/* The same for a LIBSVM model, which gives a `length` that is 0 and a `max_x` that is NULL. LIBSVM calls
 * setlocale() while it loads a model, or a key that holds one, so no other thread may use the locale then. */
latcrypt_status latcrypt_setup_model(latcrypt_context* context, latcrypt_source* model, size_t length,
                                     const char* max_x, const char* step_x, latcrypt_public_key** public_key,
                                     latcrypt_secret_key** secret_key);

latcrypt_status latcrypt_public_key_load(latcrypt_context* context, latcrypt_source* in,
                                         latcrypt_public_key** key);
/* Options: ARMOR. */
latcrypt_status latcrypt_public_key_save(latcrypt_context* context, const latcrypt_public_key* key,
                                         const latcrypt_options* options, latcrypt_sink* out);
const char* latcrypt_public_key_scheme(const latcrypt_public_key* key);
/* Returns 64 hexadecimal digits. */
const char* latcrypt_public_key_fingerprint(const latcrypt_public_key* key);
latcrypt_status latcrypt_public_key_schema(latcrypt_context* context, const latcrypt_public_key* key,
                                           latcrypt_schema** schema);
void latcrypt_public_key_free(latcrypt_public_key* key);

/* Options: passphrase, without which a protected key gives LATCRYPT_REQUEST. */
latcrypt_status latcrypt_secret_key_load(latcrypt_context* context, const latcrypt_options* options,
                                         latcrypt_source* in, latcrypt_secret_key** key);
/* A file sink must have the flag SECRET. Options: ARMOR, passphrase, work_factor. */
latcrypt_status latcrypt_secret_key_save(latcrypt_context* context, const latcrypt_secret_key* key,
                                         const latcrypt_options* options, latcrypt_sink* out);
const char* latcrypt_secret_key_scheme(const latcrypt_secret_key* key);
/* Returns "master-key", "user-key", "secret-key" or "re-encryption-key". */
const char* latcrypt_secret_key_kind(const latcrypt_secret_key* key);
latcrypt_status latcrypt_secret_key_schema(latcrypt_context* context, const latcrypt_secret_key* key,
                                           latcrypt_schema** schema);
/* Wipes the secret, once no ledger or options hold it. */
void latcrypt_secret_key_free(latcrypt_secret_key* key);

/* These three issue a key that no ledger records, for kpabe, cpabe and ibe. Options of the first: ALL. */
latcrypt_status latcrypt_keygen_policy(latcrypt_context* context, const latcrypt_secret_key* master,
                                       const latcrypt_policy* policy, const latcrypt_options* options,
                                       latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_attributes(latcrypt_context* context, const latcrypt_secret_key* master,
                                           const char* const* attributes, latcrypt_secret_key** key);
latcrypt_status latcrypt_keygen_identity(latcrypt_context* context, const latcrypt_secret_key* master,
                                         const char* identity, latcrypt_secret_key** key);
/* Makes a proxy's key for latcrypt_reencrypt(). */
latcrypt_status latcrypt_keygen_reencryption(latcrypt_context* context, const latcrypt_secret_key* delegator,
                                             const latcrypt_public_key* recipient, latcrypt_secret_key** key);
/* `vectors` is a table with one in each row. Options: CSV, LIBSVM, HEADER, label_column. */
latcrypt_status latcrypt_keygen_vectors(latcrypt_context* context, const latcrypt_secret_key* master,
                                        const latcrypt_options* options, latcrypt_source* vectors,
                                        latcrypt_secret_key** key);
/* Makes a key for latcrypt_classify(). */
latcrypt_status latcrypt_keygen_model(latcrypt_context* context, const latcrypt_secret_key* master,
                                      latcrypt_source* model, latcrypt_secret_key** key);

/* Describes any latcrypt file as a JSON object, and shows no secret. `key` is NULL, or names the attributes.
 */
latcrypt_status latcrypt_inspect(latcrypt_context* context, const latcrypt_public_key* key,
                                 latcrypt_source* in, latcrypt_sink* json);

/* ---- Encrypting and decrypting. All of these stream. ---- */

/* These four serve the key-policy schemes, cpabe, ibe, and proxy re-encryption. Options: ARMOR, COMPRESS,
 * sign. */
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
/* Encrypts a table of numbers under ipfe. Options: ARMOR, CSV, LIBSVM, HEADER, label_column. */
latcrypt_status latcrypt_encrypt_rows(latcrypt_context* context, const latcrypt_public_key* key,
                                      const latcrypt_options* options, latcrypt_source* rows,
                                      latcrypt_sink* out);

/* Opens a ciphertext of any scheme; under ipfe the result is the products, as CSV. Options: TRUST_PROXY,
 * CHECKED_ONLY, from. */
latcrypt_status latcrypt_decrypt(latcrypt_context* context, const latcrypt_secret_key* key,
                                 const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
/* The same with the first of the keys that the file is for. They are not changed. */
latcrypt_status latcrypt_decrypt_any(latcrypt_context* context, latcrypt_secret_key* const* keys,
                                     size_t count, const latcrypt_options* options, latcrypt_source* in,
                                     latcrypt_sink* out);

/* Encrypts a ciphertext afresh to `to`, for the same readers. The keys may be master keys. Under a key-policy
 * scheme, `attributes` replace the values that they name. Options: ARMOR, CHECKED_ONLY, DROP_SIGNATURE, sign,
 * from. */
latcrypt_status latcrypt_reseal(latcrypt_context* context, latcrypt_secret_key* const* keys, size_t count,
                                const latcrypt_public_key* to, const char* const* attributes,
                                const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
/* Shrinks a key-policy ciphertext, or cuts a sealed table, for the readers of one policy. Options: ARMOR. */
latcrypt_status latcrypt_eval(latcrypt_context* context, const latcrypt_public_key* key,
                              const latcrypt_policy* policy, const latcrypt_options* options,
                              latcrypt_source* in, latcrypt_sink* out);
/* Turns the delegator's ciphertext into the recipient's. Options: ARMOR. */
latcrypt_status latcrypt_reencrypt(latcrypt_context* context, const latcrypt_secret_key* key,
                                   const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);
/* Writes a model's prediction for each encrypted row, one on a line. Options: SCORES. */
latcrypt_status latcrypt_classify(latcrypt_context* context, const latcrypt_secret_key* key,
                                  const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);

/* ---- Signatures ---- */

/* Options: ARMOR. */
latcrypt_status latcrypt_sign(latcrypt_context* context, const latcrypt_secret_key* key,
                              const latcrypt_options* options, latcrypt_source* message,
                              latcrypt_sink* signature);
/* Only LATCRYPT_OK says that the signature is good. */
latcrypt_status latcrypt_verify(latcrypt_context* context, const latcrypt_public_key* key,
                                latcrypt_source* message, latcrypt_source* signature);

/* ---- Sealed tables ---- */

/* Seals CSV or JSON Lines under a key-policy scheme: each row under the attributes in its own columns, and
 * under those of the list. Options: ARMOR, COMPRESS, QUOTED_LINES, restrict, max_envelope_bytes, sign. */
latcrypt_status latcrypt_seal_table(latcrypt_context* context, const latcrypt_public_key* key,
                                    const char* const* attributes, const latcrypt_options* options,
                                    latcrypt_source* table, latcrypt_sink* out);
/* Writes the header, and the rows that the keys open between them. Options: ALLOW_PARTIAL, where, from. */
latcrypt_status latcrypt_open_table(latcrypt_context* context, latcrypt_secret_key* const* keys, size_t count,
                                    const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out);

/* ---- Ledgers. Each call locks the file, and has its entry on the disk before it returns. ---- */

/* Starts an empty ledger, in memory. Under kpabe-compact this is only for a master key that latcrypt_setup()
 * has just made: a second ledger would give two keys one serial. */
latcrypt_status latcrypt_ledger_start(latcrypt_context* context, const latcrypt_secret_key* master,
                                      latcrypt_ledger** ledger);
latcrypt_status latcrypt_ledger_open(latcrypt_context* context, const latcrypt_secret_key* master,
                                     const char* path, latcrypt_ledger** ledger);
/* Goes on in this file, and closes for good the one that it was in. Flags: OVERWRITE. */
latcrypt_status latcrypt_ledger_move(latcrypt_context* context, latcrypt_ledger* ledger, const char* path,
                                     unsigned flags);
void latcrypt_ledger_free(latcrypt_ledger* ledger);

/* These are as the three latcrypt_keygen functions, and also serve kpabe-compact. `holder` may be NULL. */
latcrypt_status latcrypt_issue_policy(latcrypt_context* context, latcrypt_ledger* ledger, const char* holder,
                                      const latcrypt_policy* policy, const latcrypt_options* options,
                                      latcrypt_secret_key** key);
latcrypt_status latcrypt_issue_attributes(latcrypt_context* context, latcrypt_ledger* ledger,
                                          const char* holder, const char* const* attributes,
                                          latcrypt_secret_key** key);
latcrypt_status latcrypt_issue_identity(latcrypt_context* context, latcrypt_ledger* ledger,
                                        const char* holder, const char* identity, latcrypt_secret_key** key);
/* Writes a JSON array with the serial, holder, policy, issued and revoked of each key. */
latcrypt_status latcrypt_ledger_keys(latcrypt_context* context, const latcrypt_ledger* ledger,
                                     latcrypt_sink* json);

/* Under kpabe-compact, a revoked key opens nothing that is encrypted to the ledger's public key from then on.
 * Under the other schemes these warn that only latcrypt_rotate() shuts it out. */
latcrypt_status latcrypt_revoke_holder(latcrypt_context* context, latcrypt_ledger* ledger,
                                       const char* holder);
latcrypt_status latcrypt_revoke_serial(latcrypt_context* context, latcrypt_ledger* ledger, uint32_t serial);
/* Gives the public key with every revocation. */
latcrypt_status latcrypt_ledger_public_key(latcrypt_context* context, const latcrypt_ledger* ledger,
                                           latcrypt_public_key** key);
/* Writes that key to a file, under the ledger's lock. A public key that is there must be this authority's,
 * and its revocations are kept. Options: ARMOR. */
latcrypt_status latcrypt_ledger_publish(latcrypt_context* context, latcrypt_ledger* ledger, const char* path,
                                        const latcrypt_options* options);

/* Takes a new key, which the callback then owns, and returns 0 or an errno. `holder` may be "". */
typedef int (*latcrypt_reissue_fn)(void* user, const char* holder, uint32_t serial, latcrypt_secret_key* key);
/* Makes a new authority, with a new key for each that is not revoked. The new ledger is in memory: hand out
 * no key before it and its master key are saved. A `scheme` or a `schema` that is NULL stays as it is. */
latcrypt_status latcrypt_rotate(latcrypt_context* context, const latcrypt_ledger* ledger, const char* scheme,
                                const latcrypt_schema* schema, latcrypt_reissue_fn callback, void* user,
                                latcrypt_ledger** new_ledger, latcrypt_secret_key** new_master);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
