#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

/// Publish and subscribe under KP-ABE, on a NATS JetStream broker. A broker that cannot be reached at the
/// start, or refuses a request, gives Cause::unavailable. Ignore SIGPIPE before you call any of this.
namespace latcrypt::pubsub {

struct Broker {
  /// One URL, or several of one cluster with commas between them. A login in it is percent-decoded.
  std::string url = "nats://127.0.0.1:4222";
  std::string channel = "default";
  /// The name to which the broker's permissions tie a subscriber. Empty means the URL's user, or "anyone".
  std::string client{};
  /// These are paths of files. With `tls_ca`, the system's certificate authorities are not trusted.
  std::string tls_ca{};
  std::string tls_cert{};
  std::string tls_key{};
  std::string credentials{};
};

/// These callbacks watch and end a long-running call. Both are called on the calling thread.
struct Control {
  /// Called once, when a proxy serves or a subscriber's starting point is fixed.
  std::function<void()> ready{};
  /// Called about twice a second. When it returns true, the call returns.
  std::function<bool()> stop{};
};

/// A nats-server of our own on loopback, which ends with this object or with the thread that made it.
class LATCRYPT_API LocalBroker {
 public:
  /// Keeps its data in the folder `store`. Port 0 takes a free one.
  LocalBroker(const std::string& store, std::uint16_t port);
  ~LocalBroker();

  /// Whether this machine has a nats-server to start.
  static bool installed();
  [[nodiscard]] const std::string& url() const;
  [[nodiscard]] bool running() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A setting that is left out stays as the channel has it. A new channel has one replica and keeps 30 days.
struct ProxyOptions {
  std::optional<unsigned> replicas{};
  /// Zero keeps messages for ever.
  std::optional<std::chrono::seconds> retain{};
  std::size_t cache_bytes = std::size_t{1} << 30U;
};

struct ProxyFields;

/// Every option of run_proxy(). A copy does not change with its original.
class LATCRYPT_API ProxySettings : public Handle<ProxyFields> {
 public:
  explicit ProxySettings(const ProxyOptions& options);

  /// Limits the channel's size to 10 MB or more; zero lifts the limit. A full channel refuses new messages
  /// with Reason::storage_limit.
  ProxySettings& max_bytes(std::uint64_t bytes);
};

/// Serves a channel's subscribers. The context's log is called from two threads.
LATCRYPT_API void run_proxy(Context& context, const Broker& broker, const ProxyOptions& options,
                            const Control& control);
LATCRYPT_API void run_proxy(Context& context, const Broker& broker, const ProxySettings& settings,
                            const Control& control);

struct PublishOptions {
  /// How long one envelope serves, at most an hour. Zero means one for each message.
  std::chrono::seconds envelope_life{300};
  /// A GPV key that signs each batch.
  std::optional<SecretKey> signer{};
  /// Lifts the limit of 256 MB of envelopes for one table, or in one minute.
  bool force = false;
  /// Passes over a table's rows that are no valid records, with a warning for each.
  bool skip_invalid = false;
};

/// Collects messages into batches. A message is stored once flush() has returned; the destructor sends
/// nothing. The context must outlive it.
class LATCRYPT_API Publisher {
 public:
  Publisher(Context& context, const PublicKey& key, const Broker& broker, const PublishOptions& options = {});
  ~Publisher();

  /// One message of up to 1 GiB.
  void publish(const std::vector<std::string>& attributes, Source& message);
  void publish(std::initializer_list<Attribute> attributes, Source& message) {
    publish(Attributes(attributes), message);
  }
  /// A message for each line that is not empty, without its line end. These two flush before they wait for
  /// input, and at the end.
  void publish_lines(const std::vector<std::string>& attributes, Source& lines);
  void publish_lines(std::initializer_list<Attribute> attributes, Source& lines) {
    publish_lines(Attributes(attributes), lines);
  }
  /// A message for each row of a CSV or JSON Lines table, under that row's attributes.
  void publish_table(Source& table);
  void publish_table(const TableSettings& settings, Source& table);
  /// Also writes each row that `skip_invalid` passes over to `rejects`, the first of them below the table's
  /// header.
  void publish_table(const TableSettings& settings, Source& table, Sink& rejects);
  /// Sends nothing, and throws if publish_table() would stop at a row or at the limit on envelopes.
  void check_table(Source& table) const;
  void check_table(const TableSettings& settings, Source& table) const;

  /// Shuts the keys that `key` revokes out of every later message. No revocation is ever taken back, and the
  /// schema stays. A key of another authority gives Cause::authority.
  void update_key(const PublicKey& key);
  /// Does that with the public key in this file, for each message that starts over 0.2 s after the file has
  /// changed. While the file cannot be read, it warns and goes on. It does nothing if the scheme cannot
  /// revoke.
  void follow_key(const std::string& path);

  /// Waits up to a minute for a broker that has gone away.
  void flush();
  /// How many messages the broker has acknowledged.
  [[nodiscard]] std::uint64_t stored() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A message's views last until the handler returns.
struct Message {
  /// The same for every subscriber. It rises in the order of storing, with gaps.
  std::uint64_t seq = 0;
  /// When the broker stored it.
  std::chrono::system_clock::time_point time{};
  /// In hexadecimal: the id of one Publisher, and the fingerprint of the key in `from` that signed, if any.
  std::string_view publisher{};
  std::string_view signer{};
  /// A JSON object.
  std::string_view attributes{};
  ByteView content{};
};

/// Writes one line with seq, time, publisher, signer if there is one, attributes, and text or base64.
LATCRYPT_API void write_json(const Message& message, Sink& out);

struct ReceiveOptions {
  /// Narrows the key's policy. Neither proxy nor broker is sent it.
  std::optional<Policy> where{};
  /// Starts at the messages stored from then on. The clock's epoch means all that are kept.
  std::optional<std::chrono::system_clock::time_point> since{};
  /// Unless it is empty, only batches that one of these GPV keys signed are taken.
  std::vector<PublicKey> from{};
  /// As in DecryptOptions.
  bool trust_proxy = false;
  /// Returns after so many messages.
  std::optional<std::uint64_t> count{};
  /// The broker keeps the position under this name, and a later call resumes there whatever `since` says.
  std::string durable{};
};

struct ReceiveFields;

/// Every option of subscribe() and search(). A copy does not change with its original.
class LATCRYPT_API ReceiveSettings : public Handle<ReceiveFields> {
 public:
  explicit ReceiveSettings(const ReceiveOptions& options);

  /// Ends a search before the messages stored from then on. subscribe() refuses it.
  ReceiveSettings& until(std::chrono::system_clock::time_point time);
};

struct Receiver {
  std::function<void(const Message&)> take;
  /// Called after a run of messages. Once it returns, they count as received.
  std::function<void()> flush{};
};

/// Follows new messages, and outlasts any absence of proxy or broker. What is forged, damaged or replayed is
/// logged and skipped.
LATCRYPT_API void subscribe(Context& context, const SecretKey& key, const Broker& broker,
                            const ReceiveOptions& options, const Receiver& receiver,
                            const Control& control = {});

/// Delivers the messages that are stored now, oldest first. Gives up after 15 seconds without a proxy, and
/// warns if none of the messages is of the key's authority.
LATCRYPT_API void search(Context& context, const SecretKey& key, const Broker& broker,
                         const ReceiveOptions& options, const Receiver& receiver,
                         const Control& control = {});

/// These two take up to 64 keys, of any authorities, and deliver each message that one of them opens once.
/// `where` may be over any schema, and its text must fit that of each key. A durable name resumes at the
/// latest position of any of the keys, or else at that of their holder.
LATCRYPT_API void subscribe(Context& context, std::span<const SecretKey> keys, const Broker& broker,
                            const ReceiveSettings& settings, const Receiver& receiver,
                            const Control& control = {});
LATCRYPT_API void search(Context& context, std::span<const SecretKey> keys, const Broker& broker,
                         const ReceiveSettings& settings, const Receiver& receiver,
                         const Control& control = {});

}  // namespace latcrypt::pubsub
