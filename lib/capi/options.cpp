#include "capi/options.hpp"

#include <array>
#include <bit>

#include "capi/boundary.hpp"

namespace latcrypt::capi {
namespace {

/// Both are in the order of their bits.
constexpr std::array kFlagNames{"ARMOR",        "COMPRESS",      "OVERWRITE",     "SECRET",
                                "ALL",          "TRUST_PROXY",   "CHECKED_ONLY",  "SMALL_PARAMS",
                                "QUOTED_LINES", "ALLOW_PARTIAL", "CSV",           "LIBSVM",
                                "HEADER",       "SCORES",        "DROP_SIGNATURE"};
constexpr std::array kSetterNames{"passphrase",         "work_factor", "label_column", "restrict",
                                  "max_envelope_bytes", "where",       "sign",         "from"};
static_assert(LATCRYPT_DROP_SIGNATURE == 1 << (kFlagNames.size() - 1));

template <class Change>
latcrypt_status setting(latcrypt_context* context, latcrypt_options* options, std::uint64_t option,
                        const Change& change) noexcept {
  const latcrypt_status status = guarded(context, [&](Context&) {
    change(*required(options, "the options' handle"));
    options->given |= option;
  });
  if (status != LATCRYPT_OK && options != nullptr) options->is_void = true;
  return status;
}

}  // namespace

void expect_only(std::uint64_t given, std::uint64_t taken) {
  if ((given & ~taken) == 0) return;
  const auto bit = static_cast<std::size_t>(std::countr_zero(given & ~taken));
  if (bit >= 32)
    refuse(std::string("latcrypt_options_") + kSetterNames.at(bit - 32) + "() does not apply to this call");
  if (bit < kFlagNames.size())
    refuse(std::string("LATCRYPT_") + kFlagNames[bit] + " does not apply to this call");
  refuse("this release has no flag 1 << " + std::to_string(bit));
}

const latcrypt_options& options_of(const latcrypt_options* options, std::uint64_t taken) {
  static const latcrypt_options defaults;
  if (options == nullptr) return defaults;
  if (options->is_void) refuse("a setter of these options has failed, so they are void");
  expect_only(options->given, taken);
  return *options;
}

ipfe::TableOptions row_format(const latcrypt_options& options) {
  if (options.has(LATCRYPT_CSV) && options.has(LATCRYPT_LIBSVM))
    refuse("LATCRYPT_CSV and LATCRYPT_LIBSVM do not go together");
  ipfe::TableOptions table{.header = options.has(LATCRYPT_HEADER)};
  if (options.has(LATCRYPT_CSV)) table.format = ipfe::Format::csv;
  if (options.has(LATCRYPT_LIBSVM)) table.format = ipfe::Format::libsvm;
  return table;
}

}  // namespace latcrypt::capi

using namespace latcrypt;
using namespace latcrypt::capi;

latcrypt_status latcrypt_options_new(latcrypt_context* context, unsigned flags, latcrypt_options** options) {
  return making(context, options, [&](Context&) {
    expect_only(flags, (1U << kFlagNames.size()) - 1);
    return latcrypt_options{.given = flags};
  });
}

void latcrypt_options_free(latcrypt_options* options) { delete options; }

latcrypt_status latcrypt_options_passphrase(latcrypt_context* context, latcrypt_options* options,
                                            const void* bytes, size_t size) {
  return setting(context, options, kPassphrase, [&](latcrypt_options& own) {
    const auto* start = static_cast<const std::uint8_t*>(required(bytes, "the passphrase"));
    own.passphrase.emplace(start, start + size);
  });
}

latcrypt_status latcrypt_options_work_factor(latcrypt_context* context, latcrypt_options* options,
                                             unsigned work_factor) {
  return setting(context, options, kWorkFactor,
                 [&](latcrypt_options& own) { own.work_factor = work_factor; });
}

latcrypt_status latcrypt_options_label_column(latcrypt_context* context, latcrypt_options* options,
                                              size_t column) {
  return setting(context, options, kLabelColumn, [&](latcrypt_options& own) { own.label_column = column; });
}

latcrypt_status latcrypt_options_restrict(latcrypt_context* context, latcrypt_options* options,
                                          const char* attribute, const char* const* columns) {
  return setting(context, options, kRestrict, [&](latcrypt_options& own) {
    if (list_of(columns).empty()) refuse("no column was given");
    own.sealing.restrict_columns(required(attribute, "the attribute"), list_of(columns));
  });
}

latcrypt_status latcrypt_options_max_envelope_bytes(latcrypt_context* context, latcrypt_options* options,
                                                    uint64_t bytes) {
  return setting(context, options, kMaxEnvelopeBytes,
                 [&](latcrypt_options& own) { own.sealing.max_envelope_bytes(bytes); });
}

latcrypt_status latcrypt_options_where(latcrypt_context* context, latcrypt_options* options,
                                       const char* policy) {
  return setting(context, options, kWhere,
                 [&](latcrypt_options& own) { own.opening.where(required(policy, "the policy")); });
}

latcrypt_status latcrypt_options_sign(latcrypt_context* context, latcrypt_options* options,
                                      const latcrypt_secret_key* signer) {
  return setting(context, options, kSign, [&](latcrypt_options& own) {
    own.encrypting.sign(value_of(signer));
    own.sealing.sign(signer->value);
    own.resealing.sign(signer->value);
  });
}

latcrypt_status latcrypt_options_from(latcrypt_context* context, latcrypt_options* options,
                                      const latcrypt_public_key* signer) {
  return setting(context, options, kFrom, [&](latcrypt_options& own) {
    own.signers.push_back(value_of(signer));
    own.decrypting.from(own.signers);
    own.opening.from(own.signers);
    own.resealing.from(own.signers);
  });
}
