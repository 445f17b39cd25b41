#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "files/output.hpp"

namespace latcrypt::cli {

/// An output whose every write is in place at once, for a verb that may run until it is killed. It empties
/// its file, under the rules of Output.
class LiveOutput final : public Sink {
 public:
  LiveOutput(const Session& session, std::string path);

  void write(ByteView bytes) override;

 private:
  std::string path_;
  /// A pipe or a device takes the writes as they come. A regular file is appended to.
  std::optional<Output> stream_;
  std::ofstream file_;
};

}  // namespace latcrypt::cli
