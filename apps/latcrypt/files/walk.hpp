#pragma once

#include <string>
#include <vector>

#include "latcrypt/error.hpp"

namespace latcrypt::cli {

/// What lies below a folder, sorted by path.
struct Walk {
  /// These paths are relative to the folder. A file that may be a damaged ciphertext is among them.
  std::vector<std::string> ciphertexts;
  /// A sentence names each link, device or other file.
  std::vector<std::string> passed_over;
  /// These are for the folders that could not be read.
  std::vector<Error> failures;
};

/// Goes down a folder, but through no link, and not into the folder `excluded`.
Walk walk_ciphertexts(const std::string& folder, const std::string& excluded = "");

}  // namespace latcrypt::cli
