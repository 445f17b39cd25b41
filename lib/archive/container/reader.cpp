#include "archive/container/reader.hpp"

#include <algorithm>
#include <utility>

#include "archive/container/keyring.hpp"
#include "archive/container/proof.hpp"
#include "archive/container/stripe.hpp"
#include "base/text.hpp"
#include "file/fields.hpp"
#include "keypolicy/parts.hpp"

namespace latcrypt::archive {

class Reader::State {
 public:
  State(api::Engine& engine, std::span<const SecretKey> keys, const api::OpenFields& settings,
        const api::Label& label, file::Reader& file)
      : kind(label.kind),
        index_(label, file),
        keyring_(engine, keys, settings, label),
        proofs_(engine, settings, file.header()),
        schema_(keyring_.public_key().schema()) {
    if (!settings.where) return;
    where_ = at_place("the filter", [&] { return Policy::parse(schema_, *settings.where); });
    for (const std::string& warning : where_->warnings()) engine.log(LogLevel::warning, warning);
    filter_ = keypolicy::public_part(keyring_.public_key()).evaluator(*where_);
  }

  struct Part {
    keypolicy::OpenedEnvelope envelope;
    bool excluded = false;
    bool passed_over = false;
  };

  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] Part& part(EnvelopeId envelope) const { return *parts_[envelope]; }

  bool next_item() {
    while (next_piece()) {
    }
    do {
      while (const Piece* found = stripe_.next()) {
        if (part(found->envelope).passed_over) continue;
        take(*found);
        return true;
      }
    } while (read_stripe());
    unread = {};
    return false;
  }

  /// Moves to the current item's piece in the next stripe, if it has one.
  bool next_piece() {
    if (!std::exchange(piece.continues, false) || part(piece.envelope).passed_over) return false;
    const Piece* found = stripe_.next() == nullptr && read_stripe() ? stripe_.next() : nullptr;
    if (found == nullptr || found->envelope != piece.envelope) tampered();
    take(*found);
    return true;
  }

  void finish() {
    finishing_ = true;
    piece.continues = false;
    unread = {};
    while (read_stripe()) {
    }
  }

  api::Kind kind;
  Piece piece;
  ByteView unread;
  SecretBytes joined;
  std::size_t unopened = 0;

 private:
  void take(const Piece& found) {
    piece = found;
    unread = stripe_.bytes(found);
  }

  bool read_stripe() {
    stripe_.clear();
    while (index_.next()) {
      if (index_.type() != EntryType::envelope) {
        open_segments();
        return true;
      }
      parts_.push_back(open_envelope());
    }
    if (!opened_any_) keyring_.refuse();
    proofs_.finish();
    return false;
  }

  std::unique_ptr<Part> open_envelope() {
    const keypolicy::EnvelopeHeader entry = index_.envelope_header();
    if (!keyring_.admits(entry)) {
      ++unopened;
      if (!opened_any_) keyring_.note_denied(index_);
      return nullptr;
    }
    const bool excluded = filter_ && !filter_->admits(entry);
    if (excluded && opened_any_) return nullptr;
    if (index_.envelope_size() == 0) {
      ++unopened;
      if (!excluded) keyring_.report_absent(index_, entry);
      return nullptr;
    }
    opened_any_ = true;
    return std::make_unique<Part>(Part{keyring_.open(index_, entry), excluded});
  }

  void open_segments() {
    proofs_.check_stripe(index_);
    const bool last = index_.type() == EntryType::last_stripe;
    for (std::size_t i = 0; i < index_.segments().size(); ++i) {
      const EnvelopeId id = index_.segments()[i].envelope;
      if (!parts_[id]) continue;
      const bool wanted = !finishing_ && !part(id).passed_over;
      if (!wanted && !last) continue;
      const StoredContent content =
          open_segment({part(id).envelope.seed, id, index_.hash()}, proofs_.read_segment(index_, i));
      if (content.is_compressed() && !index_.is_compressed()) file::malformed();
      if (wanted) stripe_.add(id, content);
    }
  }

  IndexReader index_;
  Keyring keyring_;
  ProofChecker proofs_;
  Schema schema_;
  std::optional<Policy> where_;
  std::unique_ptr<keypolicy::Evaluator> filter_;
  /// An envelope that has not been opened has null here.
  std::vector<std::unique_ptr<Part>> parts_;
  bool opened_any_ = false;
  bool finishing_ = false;
  StripeMerger stripe_;
};

Reader::Reader(api::Engine& engine, std::span<const SecretKey> keys, const api::OpenFields& settings,
               const api::Label& label, file::Reader& file)
    : state_(std::make_unique<State>(engine, keys, settings, label, file)) {}
Reader::~Reader() = default;

api::Kind Reader::kind() const { return state_->kind; }
const Schema& Reader::schema() const { return state_->schema(); }
std::size_t Reader::unopened() const { return state_->unopened; }

bool Reader::next() {
  while (next_even_if_excluded()) {
    if (!is_excluded()) return true;
    pass_over(envelope());
  }
  return false;
}

bool Reader::next_even_if_excluded() { return state_->next_item(); }
bool Reader::is_excluded() const { return state_->part(envelope()).excluded; }
EnvelopeId Reader::envelope() const { return state_->piece.envelope; }
const policy::Record& Reader::record() const { return state_->part(envelope()).envelope.record; }
void Reader::pass_over(EnvelopeId envelope) { state_->part(envelope).passed_over = true; }
void Reader::finish() { state_->finish(); }

ByteView Reader::read_some() {
  while (state_->unread.empty() && state_->next_piece()) {
  }
  return std::exchange(state_->unread, {});
}

ByteView Reader::read_rest(std::size_t limit) {
  if (!state_->piece.continues && state_->unread.size() <= limit) return read_some();
  SecretBytes& joined = state_->joined;
  joined.clear();
  for (ByteView more = read_some(); !more.empty(); more = read_some()) {
    if (more.size() > limit - joined.size()) file::malformed();
    joined.insert(joined.end(), more.begin(), more.end());
  }
  return joined;
}

std::size_t Reader::read(ByteSpan buffer) {
  const ByteView more = read_some();
  const std::size_t count = std::min(more.size(), buffer.size());
  std::copy_n(more.begin(), count, buffer.begin());
  state_->unread = more.subspan(count);
  return count;
}

}  // namespace latcrypt::archive
