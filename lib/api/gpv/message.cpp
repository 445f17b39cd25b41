#include "api/gpv/message.hpp"

#include <algorithm>

#include "core/batch_statement.hpp"
#include "core/reading.hpp"

namespace latcrypt::api::gpv {
namespace {

struct HashedMessage {
  Digest hash{};
  /// It keeps one byte more than a batch's statement has, so that a longer message differs from one.
  SecretBytes start;
};

HashedMessage read_message(const Engine& engine, const Label& key, const math::Salt& salt, Source& message) {
  Sha256 hash = math::message_hash(key.fingerprint, salt);
  WatchedSource watched(engine, "hashing", message);
  HashedMessage result;
  SecretBytes buffer(std::size_t{32} * 1024);
  while (const std::size_t count = watched.read(buffer)) {
    hash.update(ByteView(buffer).first(count));
    const std::size_t wanted = std::min(count, kBatchStatementBytes + 1 - result.start.size());
    result.start.insert(result.start.end(), buffer.data(), buffer.data() + wanted);
  }
  hash.finish(result.hash);
  return result;
}

}  // namespace

Digest hash_message(const Engine& engine, const Label& key, const math::Salt& salt, Source& message) {
  return read_message(engine, key, salt, message).hash;
}

Digest hash_to_sign(const Engine& engine, const Label& key, const math::Salt& salt, Source& message) {
  const HashedMessage read = read_message(engine, key, salt, message);
  if (is_batch_statement(read.start)) {
    throw named(
        message.name(),
        Error(Cause::request,
              "it is 54 bytes that start with 'latcrypt pubsub batch', so its signature would endorse "
              "a batch of messages in this key's name; to sign it as a file, add a byte or put it in "
              "an archive"));
  }
  return read.hash;
}

}  // namespace latcrypt::api::gpv
