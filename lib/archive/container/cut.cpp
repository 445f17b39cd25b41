// Cuts out what one policy admits. The index is copied whole, so that readers can tell what is missing. So is
// each envelope: an evaluated one would open only for keys of exactly this policy, restrictions included.

#include "archive/container/keyring.hpp"
#include "core/archive_verbs.hpp"
#include "keypolicy/parts.hpp"

namespace latcrypt::archive {
namespace {

/// Holds bytes back until release(), so that a refusal leaves even a pipe untouched.
class HeldSink final : public Sink {
 public:
  explicit HeldSink(Sink& out) : out_(out) {}

  void write(ByteView bytes) override {
    if (released_) return out_.write(bytes);
    held_.insert(held_.end(), bytes.begin(), bytes.end());
    if (held_.size() > kMaxStripeBytes) release();
  }
  void release() {
    if (!std::exchange(released_, true)) out_.write(std::exchange(held_, {}));
  }

 private:
  Sink& out_;
  Bytes held_;
  bool released_ = false;
};

}  // namespace

void cut(const Plan& plan, const api::Label& label, file::Reader& file, Sink& out, bool armor) {
  const keypolicy::PlanPart& evaluator = keypolicy::plan_part(plan);
  label.expect_from(plan.state().label);
  IndexReader index(label, file);

  HeldSink held(out);
  file::Output sealed(held, armor);
  IndexWriter copy(file::Value(file.header()).set(kCutFor, policy_id_of(plan.state()).value_or(Digest())),
                   sealed);
  std::vector<bool> kept;
  while (index.next()) {
    if (index.type() == EntryType::envelope) {
      const keypolicy::EnvelopeHeader entry = index.envelope_header();
      kept.push_back(evaluator.admits(entry));
      if (kept.back() && index.envelope_size() == 0)
        throw Error(Cause::denied, "it was cut for another policy, and lacks parts that this one admits");
      if (kept.back()) held.release();
      copy.add_envelope(entry, kept.back() ? index.read_envelope() : Bytes());
      continue;
    }
    copy.add_stripe(index.segments(), index.type() == EntryType::last_stripe);
    sealed.write(index.proof());
    for (std::size_t i = 0; i < index.segments().size(); ++i) {
      if (kept[index.segments()[i].envelope]) sealed.write(index.read_segment(i));
    }
  }
  if (std::find(kept.begin(), kept.end(), true) == kept.end())
    throw Error(Cause::denied, "no part of it has attributes that satisfy the policy");
  sealed.finish();
}

}  // namespace latcrypt::archive
