#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/latcrypt.hpp"
#include "support/files.hpp"

namespace latcrypt::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
  std::string_view name;
  /// Inputs that `run` accepts.
  Inputs (*seeds)();
  /// Throws Error to refuse an input, and anything else for a fault.
  void (*run)(std::string_view input);

  /// Throws only for a fault, which a refusal is if it blames the system or is not one line.
  [[nodiscard]] bool accepts(std::string_view input) const;
};

const std::vector<Target>& targets();

Target age_target();
Target archive_target();
Target armor_target();
Target broker_target();
Target catalog_target();
Target container_target();
Target forged_target();
Target ledger_target();
Target labels_target();
Target model_target();
Target policy_target();
Target proxy_target();
Target rows_target();
Target schema_target();
Target signed_target();
Target table_target();

// What the targets share.

/// Reports a fault unless the property holds.
void ensure(bool holds, const char* property);

/// Runs a step that may refuse, and reports whether it did not.
bool succeeds(const std::function<void()>& step);

/// The content of a file below tests/.
const std::string& test_file(const std::string& path);

/// Removes the first byte and returns it, or 0.
unsigned take_byte(std::string_view& input);

Context& context();

template <class Handle>
Handle load(std::string_view file) {
  MemorySource in(bytes_of(file));
  return Handle::load(in);
}

/// Gives a few bytes at a time, so that a short input crosses the ends of a reader's buffers.
class Trickle final : public Source {
 public:
  explicit Trickle(std::string_view text) : whole_(bytes_of(text)) {}
  std::size_t read(ByteSpan buffer) override {
    return whole_.read(buffer.first(std::min(buffer.size(), ++reads_)));
  }

 private:
  MemorySource whole_;
  std::size_t reads_ = 0;
};

}  // namespace latcrypt::fuzz
