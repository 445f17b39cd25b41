#include "latcrypt/pubsub.hpp"

#include <catch2/catch.hpp>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "latcrypt/reason.hpp"
#include "pubsub/proxy/evaluation_queue.hpp"
#include "pubsub/proxy/peers.hpp"
#include "pubsub/publisher/batch_writer.hpp"
#include "pubsub/subscriber/batch_reader.hpp"
#include "pubsub/subscriber/proxy_client.hpp"
#include "support/authority.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;
using namespace test;
using Texts = std::vector<std::string>;

constexpr const char* kFirst = "legal,no,first";
constexpr const char* kThird = "legal,no,third";

std::string frozen(const std::string& name) {
  std::ifstream in(LATCRYPT_SOURCE_DIR "/tests/frozen/pubsub/" + name, std::ios::binary);
  REQUIRE(in);
  return {std::istreambuf_iterator<char>(in), {}};
}

keypolicy::SealedEnvelope envelope_in(const std::string& file) {
  MemorySource in(bytes_of(file));
  return {seed(1), keypolicy::read_envelope_header(in).name, {file.begin(), file.end()}};
}

std::string as_text(ByteView bytes) { return std::string(text_of(bytes)); }
std::string encoded(const MessageBatch& batch) {
  return as_text(batch.encode([](std::size_t) { return true; }));
}

struct Folder {
  Folder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::string path = std::filesystem::temp_directory_path() / "latcrypt-test-XXXXXX";
};

/// Collects warnings from any thread.
struct Warnings {
  Context context() {
    return Context({.threads = 1, .log = [this](LogLevel level, std::string_view line) {
                      const std::lock_guard lock(mutex);
                      if (line.starts_with("planned") && std::exchange(starve_plan, false))
                        throw std::bad_alloc();
                      if (level == LogLevel::warning) text.append(line).append("\n");
                    }});
  }
  bool have(std::string_view part) {
    const std::lock_guard lock(mutex);
    return text.find(part) != std::string::npos;
  }

  std::mutex mutex;
  std::string text;
  /// The next plan ends as if memory had run out.
  bool starve_plan = false;
};

/// A broker and a proxy. The log's first batch is the frozen one: three rows, of which the key admits two.
struct Channel {
  Channel() {
    std::signal(SIGPIPE, SIG_IGN);
    streams.prepare({});
    for (const char* piece : {"piece-1", "piece-2"})
      streams.append(connection.names().piece(), bytes_of(frozen(piece)), "");
    store(original);
    proxy = std::jthread([this](const std::stop_token& stop) {
      Context own = warnings.context();
      run_proxy(own, broker, {}, {.stop = [&] { return stop.stop_requested(); }});
    });
  }

  /// On the subject of the run key that the bytes name.
  void store(const std::string& batch) const {
    Digest run_key{};
    std::ranges::copy(bytes_of(batch).subspan(1, run_key.size()), run_key.begin());
    streams.append(connection.names().log(publisher_id(run_key)), bytes_of(batch), "");
  }

  /// Signed by a new run.
  void store_signed(MessageBatch batch) const {
    const RunKey run(Seed::random());
    batch.run_key = run.public_key();
    for (Group& group : batch.groups) group.hash = group.compute_hash();
    const RunKey::Signature signature = run.sign(batch.signed_hash(batch.statement("default")));
    batch.signature = signature;
    store(encoded(batch));
  }

  void store_cursor(const std::string& name, const std::string& cursor) const {
    const Digest durable = Transcript("latcrypt pubsub durable").add(name).add(key.state().secret).digest();
    streams.append("latcrypt.v1.default.cursor.anyone." + to_hex(durable), bytes_of(cursor), "");
  }

  void publish(std::string_view text) {
    Publisher publisher(context, key.public_key(), broker);
    MemorySource in(bytes_of(text));
    publisher.publish({"team=legal"}, in);
    publisher.flush();
  }

  Texts found(const ReceiveOptions& options = {}) {
    Texts texts;
    search(context, key, broker, options,
           {[&](const Message& message) { texts.push_back(as_text(message.content)); }});
    return texts;
  }

  Folder folder;
  LocalBroker server{folder.path, 0};
  Broker broker{server.url()};
  Connection connection{broker};
  Streams streams{connection};
  Warnings warnings;
  Context context = warnings.context();
  SecretKey key = loaded<SecretKey>(frozen("../kpabe/user.key"));
  std::string original = frozen("batch");
  ProxyClient client{broker, key, {context.engine(), 60s}};
  std::jthread proxy;
};

TEST_CASE_METHOD(Channel, "frozen messages are still delivered, and their signer is still known") {
  CHECK(found({.from = {loaded<PublicKey>(frozen("signer.pub"))}}) == Texts{kFirst, kThird});
  CHECK(encoded(MessageBatch::decode(bytes_of(original))) == original);

  // A subscriber and a cursor of the first release.
  const std::string request = frozen("request");
  CHECK(as_text(Request::decode(bytes_of(request)).encode()) == request);
  const Packet reply = connection.ask(bytes_of(request), 30s);
  const std::string old_reply = frozen("reply");
  const Page old_page = Page::decode(Reply::decode(bytes_of(old_reply)).body);
  Page page = Page::decode(Reply::decode(reply.bytes()).body);
  page.entries.at(0).time = old_page.entries.at(0).time;
  CHECK(as_text(Reply{Status::done, page.encode()}.encode()) == old_reply);

  store_cursor("desk", frozen("cursor"));
  CHECK(found({.durable = "desk"}) == Texts{kThird});
}

TEST_CASE_METHOD(Channel, "a frozen message of two pieces is still delivered") {
  for (const char* piece : {"piece-3", "piece-4", "piece-5"})
    streams.append(connection.names().piece(), bytes_of(frozen(piece)), "");
  store(frozen("long-batch"));
  CHECK((found() == Texts{kFirst, kThird, std::string(524289, 'x')}));
}

TEST_CASE_METHOD(Channel, "a subscriber is sent only what its policy admits") {
  const Response answer = client.ask({.kind = RequestKind::page, .place = 1});
  const MessageBatch sent = MessageBatch::decode(Page::decode(answer.body).entries.at(0).batch);
  REQUIRE(sent.groups.size() == 2);
  const std::uint16_t withheld = sent.groups[0].items.empty() ? 0 : 1;
  CHECK(sent.groups[withheld].items.empty());
  CHECK(sent.groups[1U - withheld].items.size() == 2);
  CHECK(failure_of([&] { client.ask({.kind = RequestKind::envelope, .place = 1, .group = withheld}); }) ==
        Cause::damaged);
  CHECK(failure_of([&] { client.ask({.kind = RequestKind::piece, .place = 1, .group = 9}); }) ==
        Cause::damaged);
}

TEST_CASE_METHOD(Channel, "damaged batches are skipped, and use up no counter") {
  for (std::size_t at = 0; at < 400; at += 7) store(flipped(original, at));
  store(flipped(original, original.size() - 1));
  store(original.substr(0, original.size() / 2));
  store(original + "x");
  publish("after");
  CHECK(found() == Texts{kFirst, kThird, "after"});
  CHECK(warnings.have("signature is wrong"));
  CHECK(warnings.have("not well formed"));
}

TEST_CASE_METHOD(Channel, "a replay does not reach even a subscriber that never saw the original") {
  const auto since = std::chrono::system_clock::now();
  store(flipped(original, 50));
  store(original);
  streams.append(connection.names().log({}), bytes_of(original), "");
  for (const std::size_t kept : {0U, 1U})
    store(as_text(
        MessageBatch::decode(bytes_of(original)).encode([&](std::size_t group) { return group == kept; })));
  publish("after");
  CHECK(found({.since = since}) == Texts{"after"});
  CHECK(warnings.have("seq 3000: skipped a batch: it is a replay"));
}

TEST_CASE_METHOD(Channel, "ciphertexts that another run signs as its own do not open") {
  store_signed(MessageBatch::decode(bytes_of(original)));
  CHECK(found() == Texts{kFirst, kThird});
  CHECK(warnings.have("MAC is wrong"));
  CHECK(found({.from = {loaded<PublicKey>(frozen("signer.pub"))}}).size() == 2);
  CHECK(warnings.have("not a good signature"));
}

TEST_CASE_METHOD(Channel, "a damaged envelope stops nobody") {
  BatchWriter writer(context, broker, std::nullopt);
  for (const char* piece : {"piece-1", "piece-2"})
    writer.add(writer.store_envelope(envelope_in(flipped(frozen(piece), 200'000))), bytes_of("lost"));
  writer.add({.hash = sha256({}), .pieces = {999}, .key = {}, .made = WallClock::now()}, bytes_of("lost"));
  writer.flush();
  publish("after");
  CHECK(found() == Texts{kFirst, kThird, "after"});
  CHECK(warnings.have("does not match its checksum"));
  CHECK(warnings.have("does not have one of its pieces"));
}

TEST_CASE_METHOD(Channel, "a place that no stream can have is logged and passed over") {
  for (const std::uint64_t place : {std::uint64_t{INT64_MAX}, std::uint64_t{INT64_MAX} + 1, UINT64_MAX}) {
    MessageBatch batch = MessageBatch::decode(bytes_of(original));
    batch.after = place;
    batch.groups[0].pieces = {place};
    store_signed(batch);
    batch.groups[0].pieces = {1};
    batch.groups[0].items[0] = {.size = kPieceBytes + 1, .pieces = {3, place}};
    store_signed(batch);
    CHECK(failure_of([&] { client.ask({.kind = RequestKind::piece, .place = 3, .piece = 1}); }) ==
          Cause::damaged);
    CHECK_THROWS_WITH(client.ask({.kind = RequestKind::envelope, .place = place}),
                      Catch::Contains("refuses"));
  }
  publish("after");
  CHECK(found() == Texts{kFirst, kThird, "after"});
  CHECK(warnings.have("seq 2000: skipped the messages under an envelope"));
}

TEST_CASE_METHOD(Channel, "the proxy evaluates only the envelope that a batch names") {
  MessageBatch batch = MessageBatch::decode(bytes_of(original));
  std::swap(batch.groups[0].envelope, batch.groups[1].envelope);
  store_signed(batch);
  for (std::uint16_t group = 0; group < 2; ++group)
    CHECK(failure_of([&] { client.ask({.kind = RequestKind::envelope, .place = 2, .group = group}); }) ==
          Cause::damaged);
}

TEST_CASE("a batch names each envelope and piece once, and pieces in order") {
  const std::string original = frozen("batch");
  const auto decode_with = [&](const Pieces& first, const Pieces& second, bool same_envelope) {
    MessageBatch batch = MessageBatch::decode(bytes_of(original));
    batch.groups[0].pieces = first;
    batch.groups[1].pieces = second;
    if (same_envelope) batch.groups[1].envelope = batch.groups[0].envelope;
    MessageBatch::decode(bytes_of(encoded(batch)));
  };
  CHECK_NOTHROW(decode_with({2, 4}, {1, 3}, false));
  CHECK(failure_of([&] { decode_with({2, 4}, {1, 3}, true); }) == Cause::damaged);
  CHECK(failure_of([&] { decode_with({4, 2}, {1, 3}, false); }) == Cause::damaged);
  CHECK(failure_of([&] { decode_with({2, 3}, {1, 3}, false); }) == Cause::damaged);
}

TEST_CASE_METHOD(Channel, "a request of another version or ring is refused") {
  const auto refusal = [&](ByteView request) {
    const Packet packet = connection.ask(request, 30s);
    const Reply reply = Reply::decode(packet.bytes());
    CHECK(reply.status == Status::refused);
    return as_text(reply.body);
  };
  client.ask({.kind = RequestKind::start});
  const std::string sound = frozen("request");
  CHECK_THAT(refusal(bytes_of("\2" + sound.substr(1))), Catch::Contains("newer release"));

  Request request = Request::decode(bytes_of(sound));
  const std::string params =
      file::Value::parse(text_of(request.registration.params)).set("n", 4096).canonical();
  request.registration.params = bytes_of(params);
  CHECK_THAT(refusal(request.encode()), Catch::Contains("its ring is not"));
}

TEST_CASE_METHOD(Channel, "a proxy that runs out of memory goes on, and has nothing skipped") {
  warnings.starve_plan = true;
  CHECK_THROWS_WITH(found(), "the proxy refuses: out of memory");
  CHECK(found() == Texts{kFirst, kThird});
}

TEST_CASE_METHOD(Channel, "the queue of evaluations is bounded, and takes more as it drains") {
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future().share();
  Context held({.threads = 1, .log = [&](LogLevel, std::string_view line) {
                  if (line.starts_with("planned")) released.wait();
                }});
  EvaluationQueue evaluator(held.engine(), streams, std::size_t{256} << 20U);
  const std::string request = frozen("request");
  const auto policy =
      std::make_shared<const RegisteredPolicy>(Request::decode(bytes_of(request)).registration);
  const Evaluation first = evaluator.evaluate(policy, MessageBatch::decode(bytes_of(original)).groups[0]);

  const auto another = [&](std::size_t i) {
    return evaluator.evaluate(policy, {.envelope = sha256(bytes_of(std::to_string(i)))});
  };
  std::vector<Evaluation> queued;
  for (std::size_t i = 1; i < kMostUnderWay + 10; ++i) queued.push_back(another(i));
  CHECK(std::ranges::count_if(queued, &Evaluation::valid) == kMostUnderWay - 1);
  CHECK(another(1).valid());
  release.set_value();
  CHECK_FALSE(first.get().empty());
  queued.front().wait();
  CHECK(another(0).valid());
}

TEST_CASE_METHOD(Channel, "a cursor that cannot be used is reported as a lost position") {
  const std::string before_the_log = as_text(Cursor{client.registration_id(), 0}.encode());
  for (const std::string& cursor : {std::string(R"({"stream":"latcrypt_v1_default_cursors","seq":1})"),
                                    std::string((std::size_t{1} << 20U) - 1, 'x'), before_the_log}) {
    store_cursor("desk", cursor);
    CHECK_THROWS_MATCHES(found({.durable = "desk"}), Error, Catch::Predicate<Error>([](const Error& error) {
                           return error.reason() == Reason::position_lost && error.cause() == Cause::damaged;
                         }));
  }
}

TEST_CASE("a batch that was not stored is sent by the next flush") {
  const Folder folder;
  const LocalBroker server(folder.path, 0);
  const Broker broker{server.url()};
  const Connection connection(broker);
  const Streams streams(connection);
  Context context;
  BatchWriter writer(context, broker, std::nullopt, 0s);
  const StoredEnvelope envelope = writer.store_envelope(envelope_in(frozen("piece-1")));
  writer.add(envelope, bytes_of("one"));

  natsMsg* reply = nullptr;
  connection.check(natsConnection_RequestString(&reply, connection.handle(),
                                                "$JS.API.STREAM.DELETE.latcrypt_v1_default_log", "", 30'000));
  natsMsg_Destroy(reply);
  for (int i = 0; i < 2; ++i) CHECK(failure_of([&] { writer.flush(); }) == Cause::unavailable);
  CHECK(writer.stored() == 0);

  streams.prepare({});
  writer.add(envelope, bytes_of("three"));
  writer.flush();
  CHECK(writer.stored() == 2);
  const Packet first = streams.read(Store::log, 1).value();
  const Packet second = streams.read(Store::log, 2).value();
  CHECK(MessageBatch::decode(first.bytes()).groups.at(0).items.at(0).size == 3);
  CHECK(MessageBatch::decode(second.bytes()).first_counter == 1);
}

TEST_CASE_METHOD(Channel, "a subscriber believes no proxy") {
  publish(random_text(kPieceBytes + 1));
  const Response answer = client.ask({.kind = RequestKind::page, .place = 2});
  const Page::Entry entry = Page::decode(answer.body).entries.at(0);
  const ReceiveOptions options;
  // Counts what is delivered when the batch comes twice, and the answers to one kind of request are changed.
  const auto delivered = [&](const std::string& channel, RequestKind changed) {
    BatchReader reader(context, key, options, channel, [&](const Request& request) {
      const Response honest = client.ask(request);
      Bytes bytes(honest.body.begin(), honest.body.end());
      if (request.kind == changed) bytes.back() ^= 1U;
      return bytes;
    });
    int count = 0;
    for (int i = 0; i < 2; ++i) reader.open(entry, 0, [&](const Message&) { return ++count != 0; });
    return count;
  };
  CHECK(delivered("default", RequestKind::start) == 1);
  CHECK(delivered("other", RequestKind::start) == 0);
  CHECK(delivered("default", RequestKind::envelope) == 0);
  CHECK(delivered("default", RequestKind::piece) == 0);
}

TEST_CASE("each registration falls to one live proxy") {
  Peers one;
  Peers two;
  const auto now = Clock::now();
  one.note_heartbeat(two.heartbeat(), now);
  two.note_heartbeat(one.heartbeat(), now);
  const auto share_of_one = [&] {
    int count = 0;
    for (std::uint64_t i = 0; i < 200; ++i) count += one.is_ours(seed(i).bytes) ? 1 : 0;
    return count;
  };
  for (std::uint64_t i = 0; i < 200; ++i) CHECK(one.is_ours(seed(i).bytes) != two.is_ours(seed(i).bytes));
  one.drop_silent(now + 1s);
  CHECK((share_of_one() > 40 && share_of_one() < 160));
  one.drop_silent(now + 3s);
  CHECK(share_of_one() == 200);
}

TEST_CASE("the cache keeps to its bound, and lets unused entries expire") {
  Lru<int, int> cache(25'000);
  for (const int key : {1, 2}) cache.insert(key, std::make_shared<int>(key), 10'000);
  CHECK(cache.find(1));
  cache.insert(3, std::make_shared<int>(3), 10'000);
  CHECK_FALSE(cache.find(2));
  const auto before_use = Clock::now();
  std::this_thread::sleep_until(before_use + 1ms);
  CHECK(cache.find(1));
  cache.drop_unused_since(before_use);
  CHECK(cache.find(1));
  CHECK_FALSE(cache.find(3));
}

}  // namespace
}  // namespace latcrypt::pubsub
