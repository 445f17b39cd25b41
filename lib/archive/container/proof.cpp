#include "archive/container/proof.hpp"

#include <algorithm>
#include <utility>

#include "file/fields.hpp"
#include "file/header.hpp"

namespace latcrypt::archive {
namespace {

// The index's hash covers the header, every envelope's name and attributes, and whether this stripe is the
// last.
Digest stripe_statement(const Digest& index, ByteView hashes) {
  return Transcript("latcrypt signed stripe").add(index).add(hashes).digest();
}

}  // namespace

void name_signer(file::Value& header, const SecretKey& signer) {
  file::mark_signed(header);
  header.set(kSigner, signer.state().label.fingerprint);
}

Bytes prove_stripe(api::Engine& engine, const SecretKey& signer, const Digest& index,
                   std::span<const SegmentEntry> segments, ByteView sealed) {
  Bytes proof;
  file::FieldReader rest(sealed);
  for (const SegmentEntry& segment : segments) file::FieldWriter(proof).raw(sha256(rest.raw(segment.size)));
  const Bytes signature = signer.state().sign(engine, api::kSignedIndex, stripe_statement(index, proof));
  file::FieldWriter(proof).raw(signature);
  return proof;
}

ProofChecker::ProofChecker(api::Engine& engine, const api::OpenFields& settings, const file::Value& header)
    : engine_(engine), on_signer_(settings.on_signer) {
  if (!file::is_signed(header)) {
    if (!settings.from.empty()) api::refuse_unsigned();
  } else if (settings.from.empty()) {
    api::log_signer(engine, header[kSigner].digest(), /*checked=*/false);
  } else {
    signer_ = settings.from.key_of(header[kSigner].digest());
  }
}

void ProofChecker::check_stripe(const IndexReader& index) const {
  if (!signer_) return;
  const ByteView hashes = index.proof().first(index.proof().size() - api::kSignatureBytes);
  api::check_signature(engine_, *signer_, api::kSignedIndex, stripe_statement(index.hash(), hashes),
                       index.proof().last(api::kSignatureBytes));
}

ByteSpan ProofChecker::read_segment(IndexReader& index, std::size_t position) const {
  const ByteSpan segment = index.read_segment(position);
  if (signer_ &&
      !std::ranges::equal(sha256(segment), index.proof().subspan(position * sizeof(Digest), sizeof(Digest))))
    tampered();
  return segment;
}

void ProofChecker::finish() {
  if (!signer_ || std::exchange(finished_, true)) return;
  api::log_signer(engine_, signer_->state().label.fingerprint, /*checked=*/true);
  if (on_signer_) on_signer_(signer_->fingerprint());
}

}  // namespace latcrypt::archive
