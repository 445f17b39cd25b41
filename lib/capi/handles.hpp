#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "latcrypt/context.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/ledger.hpp"
#include "latcrypt/policy.hpp"

// The insides of the handles of latcrypt.h. Each keeps the strings that its functions lend.
#include "latcrypt.h"

struct latcrypt_context {
  explicit latcrypt_context(latcrypt::ContextOptions options);

  void warn(const latcrypt::Error& warning) const;

  latcrypt_warning_fn on_warning = nullptr;
  void* warning_user = nullptr;
  latcrypt_progress_fn on_progress = nullptr;
  void* progress_user = nullptr;

  std::string message;
  std::string subject;
  int reason = 0;
  int system_code = 0;

  /// It is set during a call, so that a callback or another thread cannot start a second one.
  std::atomic<bool> is_busy = false;
  latcrypt::Context value;
};

/// It notes its first use, since a second call would take the rest of the bytes for the whole.
struct latcrypt_source final : latcrypt::SeekableSource {
  explicit latcrypt_source(std::unique_ptr<latcrypt::Source> source) : value(std::move(source)) {}

  std::size_t read(latcrypt::ByteSpan buffer) override;
  bool seek_ahead(std::uint64_t count) override;
  [[nodiscard]] std::string name() const override { return value->name(); }
  [[nodiscard]] std::uint64_t size_hint() const override { return value->size_hint(); }

  std::unique_ptr<latcrypt::Source> value;
  bool is_used = false;
};

struct latcrypt_sink {
  std::unique_ptr<latcrypt::Sink> value;
  /// It is a file that others may be able to read.
  bool is_shared_file = false;
  /// It is empty unless the sink is a file.
  std::string path{};
  /// The kind of the secret key that was saved here, if any.
  std::string key_kind{};
  enum class State { open, failed, committed } state = State::open;
};

struct latcrypt_schema {
  explicit latcrypt_schema(const latcrypt::Schema& schema) : value(schema), json(schema.json()) {}

  latcrypt::Schema value;
  std::string json;
};

struct latcrypt_policy {
  explicit latcrypt_policy(const latcrypt::Policy& policy) : value(policy), text(policy.text()) {}

  latcrypt::Policy value;
  std::string text;
};

struct latcrypt_public_key {
  explicit latcrypt_public_key(const latcrypt::PublicKey& key)
      : value(key), scheme(key.scheme()), fingerprint(key.fingerprint()) {}

  latcrypt::PublicKey value;
  std::string scheme;
  std::string fingerprint;
};

struct latcrypt_secret_key {
  explicit latcrypt_secret_key(const latcrypt::SecretKey& key)
      : value(key), scheme(key.scheme()), kind(key.kind()) {}

  latcrypt::SecretKey value;
  std::string scheme;
  std::string kind;
  /// Only setup sets this, and the first ledger clears it.
  mutable std::atomic<bool> is_without_ledger = false;
};

struct latcrypt_ledger {
  explicit latcrypt_ledger(latcrypt::Ledger ledger) : value(std::move(ledger)) {}

  latcrypt::Ledger value;
};
