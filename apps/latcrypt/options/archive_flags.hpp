#pragma once

#include "command.hpp"
#include "latcrypt/archive.hpp"
#include "options/arguments.hpp"
#include "options/signer_flags.hpp"

/// The flags of sealed tables and folders.
namespace latcrypt::cli {

inline constexpr Flag kWhere{"--where", "POLICY",
                             "Of a sealed table or folder: only the part whose attributes\n"
                             "also satisfy this policy"};
inline constexpr Flag kPartial{"--partial", "",
                               "Take what opens of a sealed table or folder that 'eval' cut\n"
                               "for another policy"};

/// Says whether one of those two flags is given, which only a sealed table or folder takes.
inline bool wants_archive(const Arguments& args) { return args.has(kWhere) || args.has(kPartial); }

inline archive::OpenSettings open_settings(const Arguments& args, const std::vector<PublicKey>& signers) {
  archive::OpenSettings settings;
  if (args.has(kWhere)) settings.where(args.value(kWhere));
  return with_trusted(signers, settings.allow_partial(args.has(kPartial)));
}

}  // namespace latcrypt::cli
