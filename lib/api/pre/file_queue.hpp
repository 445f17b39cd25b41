#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "api/pre/keys.hpp"
#include "core/reading.hpp"
#include "latcrypt/pre.hpp"
#include "pre/packed.hpp"

namespace latcrypt::api::pre {

/// This class implements Reencryptor.
class FileQueue {
 public:
  FileQueue(Engine& engine, SecretKey key, const math::ReencryptOptions& options);

  [[nodiscard]] std::size_t batch_size() const;
  void push(Source& in);
  void pop(Sink& out);

 private:
  /// A pending file has been read up to its payload.
  struct Pending {
    Pending(const Engine& engine, Source& in)
        : watched(engine, "re-encrypting", in), input(watched), reader(input) {}

    WatchedSource watched;
    file::Input input;
    file::Reader reader;
    unsigned hops = 0;
    std::optional<math::PackedBuffer> lattice;
    bool switched = false;
    /// A file from a batch that failed is switched on its own.
    bool batch_failed = false;
  };

  void switch_waiting();
  void write(Pending& file, Sink& out) const;

  Engine& engine_;
  SecretKey handle_;
  const ReencryptionKey& key_;
  math::ReencryptOptions options_;
  std::shared_ptr<Backend> backend_;
  std::shared_ptr<math::SwitchKey> expanded_;
  std::deque<std::unique_ptr<Pending>> files_;
};

}  // namespace latcrypt::api::pre
