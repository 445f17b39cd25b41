// libFuzzer's entry points. LATCRYPT_FUZZ names the target; without it, the program lists them.

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/targets/target.hpp"

namespace {

const latcrypt::fuzz::Target* chosen = nullptr;

}  // namespace

// The last argument is a folder, which is given the seeds, or else a file to replay.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const auto& targets = latcrypt::fuzz::targets();
  const char* name = std::getenv("LATCRYPT_FUZZ");
  const auto found = std::ranges::find(targets, name == nullptr ? "" : name, &latcrypt::fuzz::Target::name);
  if (found == targets.end()) {
    for (const auto& target : targets) std::puts(std::string(target.name).c_str());
    std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  chosen = &*found;
  if (const std::filesystem::path corpus = (*argv)[*argc - 1]; is_directory(corpus)) {
    for (std::size_t number = 0; const std::string& seed : chosen->seeds())
      std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen->accepts(latcrypt::text_of({data, size})));
  return 0;
}
