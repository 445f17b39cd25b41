#include "fuzz/targets/target.hpp"

#include <cerrno>
#include <fstream>
#include <map>
#include <stdexcept>

namespace latcrypt::fuzz {

const std::vector<Target>& targets() {
  static const std::vector<Target> all{
      container_target(), forged_target(), armor_target(),   schema_target(),
      policy_target(),    table_target(),  rows_target(),    model_target(),
      broker_target(),    proxy_target(),  ledger_target(),  catalog_target(),
      labels_target(),    signed_target(), archive_target(), age_target()};
  return all;
}

bool Target::accepts(std::string_view input) const {
  return succeeds([&] { run(input); });
}

void ensure(bool holds, const char* property) {
  if (!holds) throw std::logic_error(std::string("it does not hold that ") + property);
}

bool succeeds(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    // ENOMEM is how the budget for rings refuses.
    if (error.cause() == Cause::system && error.system_code() != ENOMEM) throw std::logic_error(error.what());
    const std::string_view line = error.what();
    ensure(!line.empty() && line.find_first_of("\r\n") == std::string_view::npos, "a refusal is one line");
    return false;
  }
}

const std::string& test_file(const std::string& path) {
  static std::map<std::string, std::string> files;
  const auto [entry, is_new] = files.try_emplace(path);
  if (is_new) {
    std::ifstream in(LATCRYPT_SOURCE_DIR "/tests/" + path, std::ios::binary);
    ensure(in.good(), "a seed's file can be read");
    entry->second.assign(std::istreambuf_iterator<char>(in), {});
  }
  return entry->second;
}

unsigned take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const unsigned byte = bytes_of(input).front();
  input.remove_prefix(1);
  return byte;
}

Context& context() {
  static Context context({.backend = BackendChoice::cpu, .threads = 1});
  return context;
}

}  // namespace latcrypt::fuzz
