#pragma once

#include "latcrypt/error.hpp"

namespace latcrypt {

/// What exactly went wrong, for the failures and warnings that have a particular way out. A later release may
/// add reasons, and give one to a failure that has `other` today. No value ever changes.
enum class Reason {
  other = 0,

  // Keys and ciphertexts.
  policy_always_holds = 100,   ///< Its key would open everything, so the caller must ask for that.
  edited_schema = 101,         ///< A key does not match its fingerprint. Schemas change through extend().
  not_reencryption_key = 102,  ///< pre::keygen() makes the key that is wanted.
  unchecked_ciphertext = 103,  ///< DecryptSettings::checked_only() refuses it.
  stale_master_key = 104,      ///< The authority has been extended since this master key was saved.

  // Files.
  no_exclusive_create = 200,  ///< The file system can make a file only by replacing any that is there.

  // Publish and subscribe.
  too_many_envelopes = 300,    ///< The attributes take too many distinct values.
  envelopes_not_reused = 301,  ///< Envelopes expire before they have served enough messages.
  no_jetstream = 302,          ///< The broker stores nothing.
  position_lost = 303,         ///< What is stored under a durable name cannot be used.
  storage_limit = 304,         ///< The broker is full, or wants a limit on a channel's size.

  // Tables.
  quoted_lines = 400,  ///< A quoted cell's lines read as rows. TableSettings::quoted_lines() accepts it.
  extra_column = 410,  ///< The first row is too long, so a column may hold labels.
  text_in_first_column = 411,    ///< The first column may hold labels.
  text_in_first_row = 412,       ///< The first row may be a header.
  header_like_row = 413,         ///< What was taken for the header may be a row.
  row_like_header = 414,         ///< What was taken for the first row may be a header.
  lone_label = 415,              ///< A CSV row may be a LIBSVM row with no features.
  label_column_in_libsvm = 416,  ///< Only CSV has a label column.
  label_column_past_end = 417,   ///< The table has no such column.
  column_left_out = 418,         ///< A column is named like a label, and is left out.
  label_read_as_feature = 419,   ///< A column is named like a label, but is needed.
  wider_than_model = 420,        ///< A column may be a label that shifts the features.

  // Schemas and records.
  needs_grant = 421,  ///< The policy admits only restricted records, which Policy::granting() allows.

  // Opening and resealing.
  other_scheme = 550,           ///< The ciphertext is of another scheme than any of the keys.
  attribute_not_carried = 551,  ///< The new schema has no place for a value. ResealSettings can give another.
  policy_not_carried = 552,     ///< The file's clauses do not fit the new schema, so a policy must be given.
  stale_public_key = 553,       ///< The file was made with a later revision of the public key.

  // Ledgers.
  missing_ledger = 500,      ///< The ledger's file is not there.
  edited_ledger = 501,       ///< A line of the ledger does not match its MAC.
  foreign_ledger = 502,      ///< The ledger is another authority's.
  restored_ledger = 503,     ///< The ledger may have forgotten keys.
  retired_master_key = 504,  ///< An extension has replaced this master key, or moved its ledger.
  unknown_holder = 505,      ///< The ledger has no such holder or serial.
  late_restriction = 506,    ///< Only a rotation can restrict an attribute once a key is out.
  not_reissued = 507,        ///< A key has no counterpart under the new scheme or schema.

  // Sealed tables and folders.
  cut_for_another_policy = 600,  ///< It lacks parts that the keys open. See OpenSettings::allow_partial().
  opens_only_in_part = 601,      ///< Resealing with these keys would lose the parts that they do not open.

  // Sealed folders.
  unmatched_label = 650,  ///< A row of the labels matches nothing. tree::Input::allow_unmatched() accepts it.
  unlabelled_file = 651,  ///< No row covers a file, and no attributes were given for every file.
  file_in_the_way = 652,  ///< Restoring would replace a file. tree::Output::overwrite() allows it.

  // Signed files.
  not_signed = 700,        ///< A signer was required, and the file has none.
  other_signer = 701,      ///< The file names a signer who is not among those required.
  other_readers = 702,     ///< The file was encrypted again for readers whom its signer did not name.
  signature_voided = 703,  ///< ResealSettings must sign the file afresh, or drop its signature.

  // The GPU.
  no_gpu = 780,           ///< There is no such card, no driver, or no CUDA back end in this build.
  gpu_unsupported = 781,  ///< The card is there, but lacks something that the kernels need.
  gpu_fault = 782,        ///< A kernel or a call to the driver failed, or the self-test gave a wrong answer.
  gpu_full = 783,         ///< The card has too little free memory.

  // The ranges of ipfe::setup(). The subject is x.max, x.step, y.max or y.step, and the message starts with
  // it.
  invalid_range = 800,     ///< The bound or step is no usable number.
  fractional_bound = 801,  ///< A bound that is not whole needs a step.
  step_over_bound = 802,   ///< The step is larger than the bound.
  too_many_steps = 803,    ///< The bound is too many steps from 0.

  // Inner products.
  x_past_bound = 810,         ///< A row's value is past the authority's bound.
  y_past_bound = 811,         ///< A vector's value is past the authority's bound.
  x_not_whole = 812,          ///< The authority has no step for rows.
  y_not_whole = 813,          ///< The authority has no step for vectors.
  model_has_fractions = 814,  ///< The model suggests that rows need a step.
  model_too_sensitive = 815,  ///< A lower bound on x may keep the model precise enough.
  model_needs_setup = 816,    ///< The authority must be made for this model.
  key_has_model = 817,        ///< The key is for ipfe::classify().
  key_has_no_model = 818,     ///< The key is for decrypt().
  cannot_compress = 819,      ///< EncryptOptions::compress does not apply.
};

}  // namespace latcrypt
