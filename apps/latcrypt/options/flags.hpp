#pragma once

#include <array>

#include "command.hpp"

/// The flags that several verbs share. Any other flag is declared in the file that reads it.
namespace latcrypt::cli {

inline constexpr Flag kBackend{"--backend", "auto|cpu|cuda|reference",
                               "Where the arithmetic runs (default auto)"};
inline constexpr Flag kDevice{"--device", "N", "Which GPU (default 0)"};
inline constexpr Flag kThreads{"--threads", "N", "How many threads (default: one for each core)"};
inline constexpr Flag kQuiet{"-q,--quiet", "", "Report only errors, and warnings about a table"};
inline constexpr Flag kVerbose{"-v,--verbose", "", "Report each step"};
inline constexpr std::array kEveryVerb{kBackend, kDevice, kThreads, kQuiet, kVerbose};

inline constexpr Flag kPublicKey{"-p,--public-key", "FILE", "The public key"};
inline constexpr Flag kKey{"-k,--key", "FILE", "The secret key"};
inline constexpr Flag kOutput{"-o,--output", "FILE", "Where to write (default: standard output)"};
inline constexpr Flag kOutputDir{"--output-dir", "DIR", "Write one file for each input in this folder"};
inline constexpr Flag kArmor{"-a,--armor", "", "Write ASCII armor"};
inline constexpr Flag kCompress{"--compress", "", "Compress first. The length then tells about the content"};
inline constexpr Flag kJson{"--json", "", "Print JSON"};
inline constexpr Flag kForce{"--force", "", "Overwrite existing keys"};

inline constexpr Flag kPassphrase{"--passphrase", "",
                                  "Protect the new key with a passphrase, typed at a prompt"};
inline constexpr Flag kNewPassphraseFile{"--new-passphrase-file", "FILE",
                                         "Protect the new key with this file's first line"};
inline constexpr Flag kPassphraseFile{"--passphrase-file", "FILE",
                                      "Open a protected key with this file's first line, not a prompt"};

}  // namespace latcrypt::cli
