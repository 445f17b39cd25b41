#include "archive/resealing.hpp"

#include "archive/container/index.hpp"
#include "archive/tree/catalog.hpp"
#include "archive/tree/destination.hpp"
#include "archive/tree/opened_tree.hpp"
#include "file/header.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::archive {
namespace {

/// Gives each old envelope its new one.
class Renumbering {
 public:
  Renumbering(const Resealing& job, Writer& out) : job_(job), out_(out) {}

  EnvelopeId of(EnvelopeId old, const policy::Record& record) {
    if (known_.size() <= old) known_.resize(old + 1, kUnknown);
    if (known_[old] == kUnknown) known_[old] = out_.envelope_for(job_.carry(record));
    return known_[old];
  }

 private:
  static constexpr EnvelopeId kUnknown = UINT32_MAX;

  const Resealing& job_;
  Writer& out_;
  std::vector<EnvelopeId> known_;
};

/// A tree has one catalog for each envelope, so its catalogs are written anew in case some have merged.
class ResealedTree final : public api::tree::Destination {
 public:
  ResealedTree(const api::tree::OpenedTree& tree, Renumbering& envelopes, Writer& out)
      : tree_(tree), envelopes_(envelopes), out_(out) {}

  void begin(const api::tree::Entries& entries) override {
    api::tree::Entries moved = entries;
    for (api::tree::Entry& entry : moved) {
      if (entry.is_leaf()) entry.envelope = envelope_of(entry);
    }
    api::tree::write_catalogs(
        moved, [&](EnvelopeId envelope) { out_.begin(envelope); }, out_);
  }
  void begin_entry(const api::tree::Entry& entry) override {
    if (entry.size > 0) out_.begin(envelope_of(entry));
  }
  void write(ByteView bytes) override { out_.write(bytes); }
  void end_entry() override {}
  void finish() override {}

 private:
  EnvelopeId envelope_of(const api::tree::Entry& leaf) {
    return envelopes_.of(leaf.envelope, tree_.record(leaf));
  }

  const api::tree::OpenedTree& tree_;
  Renumbering& envelopes_;
  Writer& out_;
};

void expect_every_part(const Reader& reader) {
  if (reader.unopened() == 0) return;
  throw DetailedError(
      Cause::denied, "the keys open only some of its parts, and the others would be lost; use the master key",
      Reason::opens_only_in_part);
}

}  // namespace

Bytes first_envelope(const api::Label& label, file::Reader& file) {
  IndexReader index(label, file);
  while (index.next()) {
    if (index.type() == EntryType::envelope && index.envelope_size() > 0) return index.read_envelope();
  }
  tampered();
}

void check(api::Engine& engine, std::span<const SecretKey> keys, const api::Label& label,
           file::Reader& file) {
  if (keys.empty() || file.header().has(kCutFor)) {
    for (IndexReader index(label, file); index.next();) {
    }
    return;
  }
  Reader reader(engine, keys, {}, label, file);
  try {
    while (reader.next()) {
    }
  } catch (const Error& error) {
    // A denial comes only after the whole index has been read.
    if (error.cause() != Cause::denied) throw;
  }
}

void seal_again(api::Engine& engine, Resealing job, const api::Label& label, file::Reader& file, Sink& out) {
  if (file.header().has(kCutFor)) {
    throw Error(Cause::request,
                "it is a cut, which would then pass for the whole; reseal the whole file, and cut it again");
  }
  Reader reader(engine, job.keys, job.open, label, file);
  if (file::is_signed(file.header()) && !job.seal.signer && !job.drop_signature)
    api::refuse_to_void("which covers its envelopes");
  job.seal.compress = file.header()["compression"].text() == "zstd";
  // Whoever sealed the file has accepted this many envelopes already.
  job.seal.max_envelope_bytes = UINT64_MAX;
  Writer writer(engine, job.to, label.kind, job.seal, out);
  Renumbering envelopes(job, writer);

  if (label.kind == api::Kind::sealed_tree) {
    api::tree::OpenedTree tree(reader, {});
    expect_every_part(reader);
    ResealedTree resealed(tree, envelopes, writer);
    tree.write_to(resealed);
  } else {
    while (reader.next()) {
      expect_every_part(reader);
      writer.begin(envelopes.of(reader.envelope(), reader.record()));
      for (ByteView bytes = reader.read_some(); !bytes.empty(); bytes = reader.read_some())
        writer.write(bytes);
    }
  }
  expect_every_part(reader);
  writer.finish();
}

}  // namespace latcrypt::archive
