#pragma once

#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "latcrypt/pubsub.hpp"

namespace latcrypt::pubsub {

enum class Store { log, pieces, cursors };

/// Says whether the text can name a channel or a client.
bool is_name(std::string_view name);

/// A channel's streams and subjects.
class Names {
 public:
  /// Throws Cause::request for a channel or client that cannot be part of a subject.
  explicit Names(const Broker& broker);

  [[nodiscard]] const std::string& channel() const { return channel_; }
  [[nodiscard]] const std::string& client() const { return client_; }
  [[nodiscard]] std::string stream(Store store) const;
  /// Returns the pattern of the subjects that the stream stores.
  [[nodiscard]] std::string subjects(Store store) const;

  /// Publishers share 65,536 subjects, which bounds the broker's index.
  [[nodiscard]] std::string log(const Digest& publisher) const;
  [[nodiscard]] std::string piece() const { return root_ + "piece"; }
  [[nodiscard]] std::string cursor(std::string_view client, const Digest& durable) const;

  /// This pattern matches ask(), stored() and alive().
  [[nodiscard]] std::string to_proxies() const { return root_ + "proxy.>"; }
  /// A request's subject is this prefix and the client's name.
  [[nodiscard]] std::string ask() const { return root_ + "proxy.ask."; }
  /// A notice's subject is this prefix and the last token of the batch's subject.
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
