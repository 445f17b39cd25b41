#pragma once

#include <functional>
#include <span>
#include <string>

#include "archive/container/index.hpp"

// A signer signs the index at each stripe, with a hash of each of that stripe's segments. The segments' GCM
// tags would not do, because any reader of an envelope can make other content with the same tag.
namespace latcrypt::archive {

/// Adds the fields of a signed file to its header.
void name_signer(file::Value& header, const SecretKey& signer);

/// `sealed` holds the segments that the index's last entry lists, one after another.
Bytes prove_stripe(api::Engine& engine, const SecretKey& signer, const Digest& index,
                   std::span<const SegmentEntry> segments, ByteView sealed);

/// Checks a file against its proofs, if the settings name signers. Every failure is Cause::damaged.
class ProofChecker {
 public:
  ProofChecker(api::Engine& engine, const api::OpenFields& settings, const file::Value& header);

  /// Call it for every stripe, also one of which nothing is read.
  void check_stripe(const IndexReader& index) const;
  /// Returns a segment of a stripe that has been checked, once it matches its hash.
  ByteSpan read_segment(IndexReader& index, std::size_t position) const;
  /// Reports the signer, once, after the last stripe.
  void finish();

 private:
  api::Engine& engine_;
  std::optional<PublicKey> signer_;
  std::function<void(const std::string&)> on_signer_;
  bool finished_ = false;
};

}  // namespace latcrypt::archive
