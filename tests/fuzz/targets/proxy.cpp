// A proxy on a real broker, driven only through the public API and the bytes of formats/spec/pubsub.md. An
// input is a list of records: a byte for the kind, a u16 length, and so many bytes. Whatever the records
// store or ask, the proxy must answer, and must then pass on a sound batch.

#include <nats/nats.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <future>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

enum RecordKind : char { kStoreBatch, kStoreEnvelope, kStoreHeader, kSendRequest, kRecordKinds };
enum WireRequest : char { kWirePage = 2, kWireEnvelope, kWirePiece };
enum WireStatus : char { kWireDone, kWireAgain };

/// These are offsets in a batch. The last is that of the first piece of the first group's envelope.
constexpr std::size_t kRunKeyAt = 1;
constexpr std::size_t kAfterAt = 33;
constexpr std::size_t kEnvelopePlaceAt = 87;
/// A request's numbers end here, and a reply's page has its first entry there.
constexpr std::size_t kRequestNumbersEnd = 24;
constexpr std::size_t kFirstEntryAt = 19;

constexpr std::size_t kMostRecords = 8;
/// The proxy has stalled if it takes this long. The fuzzer's own limit is a little longer.
constexpr std::chrono::milliseconds kStall = std::chrono::seconds(15);

template <class Number>
std::string wire(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::uint64_t u64_at(const std::string& bytes, std::size_t at) {
  std::uint64_t number = 0;
  ensure(at + sizeof number <= bytes.size(), "a reply has all its fields");
  std::memcpy(&number, &bytes[at], sizeof number);
  return number;
}

std::string patched(std::string bytes, std::size_t at, std::string_view patch) {
  return bytes.replace(at, patch.size(), patch);
}

/// Returns the frozen batch without its endorsement. A proxy verifies no signature.
std::string short_batch() {
  constexpr std::size_t kSignatureBytes = 64;
  const std::string& batch = test_file("frozen/pubsub/batch");
  const std::size_t end = batch.size() - kSignatureBytes;
  std::size_t at = 0;
  while (batch.compare(at, 4, wire(static_cast<std::uint32_t>(end - at - 4))) != 0) ++at;
  return batch.substr(0, at) + wire(std::uint32_t{0}) + batch.substr(end);
}

std::string request_with(std::string_view numbers) {
  return patched(test_file("frozen/pubsub/request"), 0, numbers.substr(0, kRequestNumbersEnd));
}

std::string numbers_of(WireRequest kind, std::uint64_t bound, std::uint64_t place, std::uint16_t group = 0,
                       std::uint16_t piece = 0) {
  return std::string{1, kind} + wire(bound) + wire(place) + wire(group) + wire(std::uint16_t{0}) +
         wire(piece);
}

struct StoreFolder {
  StoreFolder() { ensure(mkdtemp(path.data()) != nullptr, "a folder can be made"); }
  ~StoreFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::string path = std::filesystem::temp_directory_path() / "latcrypt-fuzz-XXXXXX";
};

/// One channel serves all inputs. An exception that leaves the proxy ends the process.
class LiveChannel {
 public:
  LiveChannel() {
    std::signal(SIGPIPE, SIG_IGN);
    proxy_ = std::jthread([this](const std::stop_token& stop) {
      Context own({.backend = BackendChoice::cpu, .threads = 1});
      pubsub::run_proxy(
          own, {server_.url()}, {.retain = std::chrono::minutes(1), .cache_bytes = 256U << 20U},
          {.ready = [&] { ready_.set_value(); }, .stop = [&] { return stop.stop_requested(); }});
    });
    ready_.get_future().wait();
    connect();
    for (const char* piece : {"frozen/pubsub/piece-1", "frozen/pubsub/piece-2"})
      store("piece", test_file(piece));
  }

  void play(unsigned kind, std::string_view bytes) {
    if (kind == kStoreBatch) store_batch(std::string(bytes));
    if (kind == kStoreEnvelope)
      store_batch(patched(sound_batch(), kEnvelopePlaceAt, wire(store("piece", bytes))));
    if (kind == kStoreHeader) store_batch(sound_batch(), bytes);
    if (kind == kSendRequest) ask(request_with(bytes));
  }

  /// Reads what has been stored as a subscriber would, up to a sound batch that must arrive.
  void read_to_end() {
    const std::uint64_t last = store_batch(sound_batch());
    for (; unread_ < last; ++unread_) {
      const std::string page = answer(numbers_of(kWirePage, unread_ + 1, unread_));
      ensure(page[1] == kWireDone && u64_at(page, 3) == unread_ + 1, "a page passes any batch");
      if (page.size() == kFirstEntryAt) continue;
      for (std::uint16_t i = 0; i < 2; ++i) {
        answer(numbers_of(kWireEnvelope, 0, unread_, i));
        answer(numbers_of(kWirePiece, 0, unread_, 0, i));
      }
    }
    const std::string page = answer(numbers_of(kWirePage, last + 1, unread_++));
    ensure(page[1] == kWireDone && u64_at(page, kFirstEntryAt) == last, "a sound batch is passed on");
    ensure(answer(numbers_of(kWireEnvelope, 0, last))[1] == kWireDone, "a sound envelope is evaluated");
  }

 private:
  template <class T>
  using Owner = std::unique_ptr<T, void (*)(T*)>;

  void connect() {
    natsOptions* options = nullptr;
    natsOptions_Create(&options);
    const Owner<natsOptions> owner(options, natsOptions_Destroy);
    natsOptions_SetURL(options, server_.url().c_str());
    natsOptions_SetCustomInboxPrefix(options, "latcrypt.v1.default.inbox.anyone");
    natsOptions_SetSendAsap(options, true);
    natsConnection* connection = nullptr;
    ensure(natsConnection_Connect(&connection, options) == NATS_OK, "the broker can be reached");
    connection_.reset(connection);
  }

  /// `header` is empty, or a name and a value with a colon between them.
  std::string exchange(const std::string& subject, std::string_view bytes, std::string_view header = {}) {
    natsMsg* message = nullptr;
    natsMsg_Create(&message, ("latcrypt.v1.default." + subject).c_str(), nullptr, bytes.data(),
                   static_cast<int>(bytes.size()));
    const Owner<natsMsg> request(message, natsMsg_Destroy);
    if (const std::size_t colon = header.find(':'); colon != std::string_view::npos) {
      natsMsgHeader_Set(message, std::string(header.substr(0, colon)).c_str(),
                        std::string(header.substr(colon + 1)).c_str());
    }
    ensure(natsConnection_RequestMsg(&message, connection_.get(), request.get(), kStall.count()) == NATS_OK,
           "every request gets a reply");
    const Owner<natsMsg> reply(message, natsMsg_Destroy);
    return {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))};
  }

  /// Returns the place, or 0 if the broker refuses the header.
  std::uint64_t store(const std::string& subject, std::string_view bytes, std::string_view header = {}) {
    const std::string ack = exchange(subject, bytes, header);
    constexpr std::string_view kField = "\"seq\":";
    const std::size_t at = ack.rfind(kField);
    return at == std::string::npos ? 0 : std::stoull(ack.substr(at + kField.size()));
  }

  std::uint64_t store_batch(const std::string& batch, std::string_view header = {}) {
    const std::string run_key = batch.substr(std::min(kRunKeyAt, batch.size()), sizeof(Digest));
    const Digest publisher = Transcript("latcrypt pubsub publisher").add(run_key).digest();
    const std::uint64_t place = store("log." + to_hex(ByteView(publisher).first(2)), batch, header);
    last_ = std::max(last_, place);
    return place;
  }

  /// A batch that names the log's last place as `after` cannot be taken for a replay.
  [[nodiscard]] std::string sound_batch() const { return patched(batch_, kAfterAt, wire(last_)); }

  std::string ask(const std::string& request) {
    std::string reply = exchange("proxy.ask.anyone", request);
    ensure(reply.size() >= 2, "a reply has a status");
    return reply;
  }

  std::string answer(const std::string& numbers) {
    const auto deadline = std::chrono::steady_clock::now() + kStall;
    for (;;) {
      std::string reply = ask(request_with(numbers));
      if (reply[1] != kWireAgain) return reply;
      ensure(std::chrono::steady_clock::now() < deadline, "no stored batch stalls the proxy");
    }
  }

  std::string batch_ = short_batch();
  StoreFolder folder_;
  pubsub::LocalBroker server_{folder_.path, 0};
  std::promise<void> ready_;
  std::jthread proxy_;
  Owner<natsConnection> connection_{nullptr, natsConnection_Destroy};
  std::uint64_t last_ = 0;
  std::uint64_t unread_ = 1;
};

Inputs proxy_seeds() {
  const auto record = [](RecordKind kind, const std::string& bytes) {
    return static_cast<char>(kind) + wire(static_cast<std::uint16_t>(bytes.size())) + bytes;
  };
  constexpr std::uint64_t kNegativeIfSigned = std::uint64_t{1} << 63U;
  const std::string batch = short_batch();
  return {
      record(kStoreBatch, batch) + record(kStoreBatch, batch),
      record(kStoreBatch, patched(batch, kEnvelopePlaceAt, wire(kNegativeIfSigned))),
      record(kStoreBatch, patched(test_file("frozen/pubsub/long-batch"), kAfterAt, wire(kNegativeIfSigned))),
      record(kStoreEnvelope, test_file("frozen/pubsub/piece-1").substr(0, 2000)),
      record(kStoreHeader, "Nats-Sequence:1") + record(kStoreHeader, "Status:404"),
      record(kSendRequest, numbers_of(kWirePage, 2, 1)),
      record(kSendRequest, numbers_of(kWirePiece, 0, kNegativeIfSigned))};
}

void run_live_proxy(std::string_view input) {
  std::vector<std::pair<unsigned, std::string_view>> records;
  while (!input.empty() && records.size() < kMostRecords) {
    const unsigned kind = take_byte(input) % kRecordKinds;
    const unsigned low = take_byte(input);
    const std::size_t size = low + 256 * take_byte(input);
    if (size > input.size()) throw Error(Cause::damaged, "a record is cut short");
    records.emplace_back(kind, input.substr(0, size));
    input.remove_prefix(size);
  }
  static LiveChannel channel;
  for (const auto& [kind, bytes] : records) channel.play(kind, bytes);
  channel.read_to_end();
}

}  // namespace

Target proxy_target() { return {"proxy", proxy_seeds, run_live_proxy}; }

}  // namespace latcrypt::fuzz
