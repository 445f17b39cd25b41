#pragma once

#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "latcrypt/pubsub.hpp"

namespace latcrypt::pubsub {

enum class Store { log, pieces, cursors };

/// A channel's streams and subjects.
class Names {
 public:
  /// Throws Cause::request for a channel or client that cannot be part of a subject.
  explicit Names(const Broker& broker);

  [[nodiscard]] const std::string& channel() const { return channel_; }
  [[nodiscard]] const std::string& client() const { return client_; }
  [[nodiscard]] std::string stream(Store store) const;
  /// What the stream takes in.
  [[nodiscard]] std::string subjects(Store store) const;

  /// Publishers share 65,536 subjects, which bounds the broker's index.
  [[nodiscard]] std::string log(const Digest& publisher) const;
  [[nodiscard]] std::string piece() const { return root_ + "piece"; }
  [[nodiscard]] std::string cursor(std::string_view client, const Digest& durable) const;

  /// Covers the three kinds below.
  [[nodiscard]] std::string to_proxies() const { return root_ + "proxy.>"; }
  /// The client's name follows.
  [[nodiscard]] std::string ask() const { return root_ + "proxy.ask."; }
  /// The last token of a batch's subject follows.
  [[nodiscard]] std::string stored() const { return root_ + "proxy.stored."; }
  [[nodiscard]] std::string alive() const { return root_ + "proxy.alive"; }

  /// Every reply to that client goes to a subject below this one.
  [[nodiscard]] std::string inbox(std::string_view client) const;

 private:
  std::string channel_;
  std::string client_;
  std::string root_;
};

}  // namespace latcrypt::pubsub
