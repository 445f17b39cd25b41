#include "archive/container/writer.hpp"

#include <map>
#include <optional>

#include "archive/container/index.hpp"
#include "archive/container/proof.hpp"
#include "archive/container/stripe.hpp"
#include "core/policy.hpp"
#include "keypolicy/envelope.hpp"
#include "keypolicy/parts.hpp"
#include "keypolicy/variety.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::archive {
namespace {

/// A batch of envelopes is in memory twice over.
constexpr std::size_t kBatchBytes = std::size_t{8} << 20U;

file::Value new_header(const PublicKey& key, api::Kind kind, const api::SealFields& settings) {
  Digest id{};
  fill_random(id);
  file::Value header = key.state().label.as(kind).header();
  if (settings.signer) name_signer(header, *settings.signer);
  return header.set("id", id).set("compression", settings.compress ? "zstd" : "none");
}

}  // namespace

class Writer::State {
 public:
  State(api::Engine& engine, const PublicKey& key, api::Kind kind, const api::SealFields& settings, Sink& out)
      : engine_(engine),
        key_(key),
        part_(keypolicy::public_part(key)),
        kind_(kind),
        settings_(settings),
        sink_(out) {}

  EnvelopeId envelope_for(const policy::Record& record) {
    const auto [found, is_new] = ids_.try_emplace(record, static_cast<EnvelopeId>(ids_.size()));
    if (is_new) {
      records_.push_back(&found->first);
      envelope_bytes_ += part_.ciphertext_bytes(record);
      check_budget();
    }
    return found->second;
  }

  void begin(EnvelopeId envelope) {
    if (stripe_.is_full()) flush(/*last=*/false);
    stripe_.begin(envelope);
    current_ = envelope;
  }

  void write(ByteView bytes) {
    for (bytes = stripe_.append(bytes); !bytes.empty(); bytes = stripe_.append(bytes)) begin(current_);
  }

  void finish() {
    if (records_.empty()) throw Error(Cause::request, "there is nothing to seal");
    flush(/*last=*/true);
  }

 private:
  struct Stream {
    Stream(const file::Value& header, Sink& sink, bool armor) : out(sink, armor), index(header, out) {}

    file::Output out;
    IndexWriter index;
  };

  void check_budget() const {
    const bool too_many = records_.size() > kMaxEnvelopes;
    if (!too_many && envelope_bytes_ <= settings_.max_envelope_bytes) return;
    std::set<policy::Record> records;
    for (const policy::Record* record : records_) records.insert(*record);
    const std::string cost =
        too_many ? "more than the limit of " + std::to_string(kMaxEnvelopes) + " envelopes"
                 : "over " + std::to_string(settings_.max_envelope_bytes / 1'000'000) + " MB of envelopes (" +
                       std::to_string(records_.size()) + " of " +
                       std::to_string(envelope_bytes_ / records_.size() / 1000) + " kB so far)";
    throw DetailedError(Cause::request,
                        "this takes " + cost + ", because " +
                            keypolicy::describe_variety(key_.schema().state().schema, records),
                        too_many ? Reason::other : Reason::too_many_envelopes);
  }

  void write_new_envelopes(IndexWriter& index) {
    while (seeds_.size() < records_.size()) {
      std::vector<policy::Record> batch;
      for (std::size_t i = seeds_.size(), bytes = 0; i < records_.size() && bytes < kBatchBytes; ++i)
        bytes += part_.ciphertext_bytes(batch.emplace_back(*records_[i]));
      engine_.expect_batch((records_.size() - seeds_.size()) / batch.size());
      for (const keypolicy::SealedEnvelope& envelope : keypolicy::seal_envelopes(engine_, key_, batch)) {
        MemorySource start(envelope.file);
        index.add_envelope(keypolicy::read_envelope_header(start), envelope.file);
        seeds_.push_back(envelope.seed);
      }
      engine_.progress({"making envelopes", seeds_.size(), records_.size()});
    }
  }

  void flush(bool last) {
    Stream& stream =
        stream_ ? *stream_ : stream_.emplace(new_header(key_, kind_, settings_), sink_, settings_.armor);
    write_new_envelopes(stream.index);

    std::vector<SegmentEntry> segments;
    std::size_t end = 0;
    stripe_.drain(records_.size(), [&](EnvelopeId envelope, ByteView content) {
      if (content.empty() && !last) return;
      const std::size_t size = draft_segment(content, settings_.compress, drafts_, end);
      segments.push_back({envelope, static_cast<std::uint32_t>(size)});
      end += size;
    });
    stream.index.add_stripe(segments, last);

    ByteSpan rest = drafts_;
    for (const SegmentEntry& segment : segments) {
      seal_segment({seeds_[segment.envelope], segment.envelope, stream.index.hash()},
                   rest.first(segment.size));
      rest = rest.subspan(segment.size);
    }
    if (settings_.signer)
      stream.out.write(prove_stripe(engine_, *settings_.signer, stream.index.hash(), segments, drafts_));
    stream.out.write(ByteView(drafts_).first(end));
    if (last) stream.out.finish();
  }

  api::Engine& engine_;
  PublicKey key_;
  const keypolicy::PublicPart& part_;
  api::Kind kind_;
  api::SealFields settings_;
  Sink& sink_;
  /// This opens with the first stripe, so that an early refusal leaves even a pipe untouched.
  std::optional<Stream> stream_;

  std::map<policy::Record, EnvelopeId> ids_;
  std::vector<const policy::Record*> records_;
  std::uint64_t envelope_bytes_ = 0;
  /// The envelopes that have been written have their seeds here.
  std::vector<Seed> seeds_;

  StripeBuilder stripe_;
  EnvelopeId current_ = 0;
  SecretBytes drafts_;
};

Writer::Writer(api::Engine& engine, const PublicKey& key, api::Kind kind, const api::SealFields& settings,
               Sink& out)
    : state_(std::make_unique<State>(engine, key, kind, settings, out)) {}
Writer::~Writer() = default;

EnvelopeId Writer::envelope_for(const policy::Record& record) { return state_->envelope_for(record); }
void Writer::begin(EnvelopeId envelope) { state_->begin(envelope); }
void Writer::write(ByteView bytes) { state_->write(bytes); }
void Writer::finish() { state_->finish(); }

}  // namespace latcrypt::archive
