// What proxies and subscribers take from a broker. An input's first byte picks the kind of message.

#include "fuzz/targets/target.hpp"
#include "pubsub/proxy/policy.hpp"
#include "pubsub/subscriber/batch_reader.hpp"
#include "pubsub/wire/run_key.hpp"

namespace latcrypt::fuzz {
namespace {

using pubsub::MessageBatch;

enum MessageKind : char { kRequest, kReply, kCursor, kStart, kPage, kBatch, kSignedBatch, kMessageKinds };

const std::string& stored_message(const std::string& name) { return test_file("frozen/pubsub/" + name); }

Bytes in_full(const MessageBatch& batch) {
  return batch.encode([](std::size_t /*group*/) { return true; });
}

template <class Message>
Message decoded(ByteView bytes) {
  Message message = Message::decode(bytes);
  ensure(std::ranges::equal(message.encode(), bytes), "a message has one spelling");
  return message;
}

void take_request(ByteView bytes) {
  const pubsub::RegisteredPolicy policy(decoded<pubsub::Request>(bytes).registration);
  keypolicy::EnvelopeHeader envelope({.scheme = policy.scheme, .params = {}, .authority = Digest{}}, {}, {});
  for (std::size_t wires = 1; wires <= 4; ++wires) {
    for (std::uint8_t value = 0; value < policy::kRadix; ++value) {
      envelope.wires.assign(wires, value);
      succeeds([&] { static_cast<void>(policy.admits(envelope)); });
    }
  }
}

void take_batch(ByteView bytes) {
  const MessageBatch batch = MessageBatch::decode(bytes);
  ensure(std::ranges::equal(in_full(batch), bytes), "a batch has one spelling");
  const Bytes withheld = batch.encode([](std::size_t group) { return group % 2 == 0; });
  ensure(MessageBatch::decode(withheld).statement("default") == batch.statement("default"),
         "withholding a group leaves the signed statement as it was");
}

// What an honest proxy gives for the frozen batch, whose first envelope the key admits.
Bytes fetched(const pubsub::Request& request) {
  static const std::string envelope = test::piped(stored_message("piece-1"), [](Source& in, Sink& out) {
    kpabe::eval(context(), load<Plan>(test_file("frozen/kpabe/policy.plan")), in, out);
  });
  if (request.kind != pubsub::RequestKind::envelope || request.group != 0)
    throw Error(Cause::damaged, "not there");
  return {envelope.begin(), envelope.end()};
}

void deliver_batch(ByteView bytes, const pubsub::ReceiveOptions& options) {
  static const auto key = load<SecretKey>(test_file("frozen/kpabe/user.key"));
  pubsub::BatchReader(context(), key, options, "default", fetched)
      .open({1, bytes.size(), bytes}, 0, [](const pubsub::Message& message) {
        ensure(text_of(message.content).starts_with("legal,no,"), "only what was published is delivered");
        test::written_by([&](Sink& out) { write_json(message, out); });
        return true;
      });
}

// Anyone may publish, so a good signature by some run is no obstacle.
void take_signed_batch(ByteView bytes) {
  static const pubsub::RunKey run(test::seed(1));
  static const auto signer = load<PublicKey>(stored_message("signer.pub"));
  MessageBatch batch = MessageBatch::decode(bytes);
  deliver_batch(bytes, {.trust_proxy = true});
  batch.run_key = run.public_key();
  const pubsub::RunKey::Signature signature = run.sign(batch.signed_hash(batch.statement("default")));
  batch.signature = signature;
  pubsub::ReceiveOptions options{.trust_proxy = true};
  if (!batch.endorsement.empty()) options.from = {signer};
  deliver_batch(in_full(batch), options);
}

Inputs broker_seeds() {
  const auto seed = [](MessageKind kind, ByteView bytes) {
    return static_cast<char>(kind) + std::string(text_of(bytes));
  };
  const ByteView stored = bytes_of(stored_message("batch"));
  const ByteView cursor = bytes_of(stored_message("cursor"));
  MessageBatch batch = MessageBatch::decode(stored);
  batch.endorsement = {};
  const Bytes brief = in_full(batch);
  batch.groups[0].items[0] = {.size = pubsub::kPieceBytes + 1, .pieces = {8, 9}};
  return {seed(kRequest, bytes_of(stored_message("request"))),
          seed(kReply, pubsub::Reply{pubsub::Status::refused, bytes_of("why")}.encode()),
          seed(kCursor, cursor),
          seed(kStart, pubsub::Start{1, 2, cursor}.encode()),
          seed(kPage, pubsub::Page{2, 0, {{1, 1, brief}}}.encode()),
          seed(kBatch, brief),
          seed(kBatch, in_full(batch)),
          seed(kSignedBatch, brief),
          seed(kSignedBatch, stored)};
}

void run_broker(std::string_view input) {
  const unsigned kind = take_byte(input) % kMessageKinds;
  const ByteView bytes = bytes_of(input);
  if (kind == kRequest) take_request(bytes);
  if (kind == kReply) decoded<pubsub::Reply>(bytes);
  if (kind == kCursor) decoded<pubsub::Cursor>(bytes);
  if (kind == kStart) decoded<pubsub::Cursor>(decoded<pubsub::Start>(bytes).cursor);
  if (kind == kBatch) take_batch(bytes);
  if (kind == kSignedBatch) take_signed_batch(bytes);
  if (kind != kPage) return;
  for (const pubsub::Page::Entry& entry : decoded<pubsub::Page>(bytes).entries) take_batch(entry.batch);
}

}  // namespace

Target broker_target() { return {"broker", broker_seeds, run_broker}; }

}  // namespace latcrypt::fuzz
