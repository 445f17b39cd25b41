#pragma once

#include <optional>
#include <string>

#include "files/output.hpp"
#include "latcrypt/pubsub.hpp"

namespace latcrypt::cli {

/// Writes messages as --json and --output-dir say. Small writes are joined, and each is of whole messages.
class MessageOutput final : private Sink {
 public:
  /// With `durable`, a file is on the disk before its message counts as received.
  MessageOutput(const Session& session, bool durable);

  void take(const pubsub::Message& message);
  void flush();
  [[nodiscard]] std::uint64_t taken() const { return taken_; }

 private:
  void write(ByteView bytes) override;
  void write_out(ByteView bytes);
  void write_file(const pubsub::Message& message) const;

  const Session& session_;
  bool durable_;
  bool as_json_;
  std::string folder_;
  Output out_;
  bool is_terminal_ = FileSink::standard_output().is_terminal();
  SecretBytes held_;
  std::size_t held_size_ = 0;
  std::uint64_t taken_ = 0;
};

}  // namespace latcrypt::cli
