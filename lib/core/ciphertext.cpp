#include "core/ciphertext.hpp"

#include "base/declassify.hpp"
#include "core/reading.hpp"
#include "file/header.hpp"
#include "file/payload.hpp"
#include "file/zstd.hpp"

namespace latcrypt::api {
namespace {

bool is_compressed(const file::Value& header) {
  const std::string& method = header["compression"].text();
  if (method != "zstd" && method != "none") file::needs_newer_release("the compression \"" + method + "\"");
  return method == "zstd";
}

}  // namespace

void write_ciphertext(const Engine& engine, const CiphertextKeys& keys, file::Writer& writer, Source& in,
                      Sink& out, const EncryptOptions& options) {
  file::Value& header = writer.header();
  auto* const resealed = dynamic_cast<SealedPayload*>(&in);
  const bool compressed = resealed != nullptr ? resealed->compressed() : options.compress;
  header.set("compression", compressed ? "zstd" : "none");
  // The MAC is part of the ciphertext.
  header.set("mac", declassified(keys.key.mac(header, keys.rewritten)));

  file::Output sealed(out, options.armor);
  writer.write(sealed);
  WatchedSource plain(engine, "encrypting", in);
  if (resealed != nullptr) {
    resealed->reseal(keys.key.payload(), sealed);
  } else if (compressed) {
    file::CompressingSource frame(plain);
    file::seal_payload(keys.key.payload(), frame, sealed);
  } else {
    file::seal_payload(keys.key.payload(), plain, sealed);
  }
  sealed.finish();
}

void accept_header(const CiphertextKeys& keys, bool valid, const file::Reader& reader) {
  reader.finish();
  const file::Value& header = reader.header();
  const bool authentic = same_bytes(keys.key.mac(header, keys.rewritten), header["mac"].digest());
  // Only the joint outcome is public.
  const unsigned accepted = declassified(static_cast<unsigned>(valid) & static_cast<unsigned>(authentic));
  if (accepted == 0) throw Error(Cause::damaged, "damaged or forged: the ciphertext fails its checks");
}

void open_payload(const CiphertextKeys& keys, file::Reader& reader, Sink& out) {
  Source& sealed = reader.input().bytes();
  if (is_compressed(reader.header())) {
    file::DecompressingSink frame(out);
    file::open_payload(keys.key.payload(), sealed, frame);
    frame.finish();
  } else {
    file::open_payload(keys.key.payload(), sealed, out);
  }
}

SealedPayload::SealedPayload(const CiphertextKeys& keys, file::Reader& reader, ThreadPool& threads)
    : key_(keys.key.payload()),
      sealed_(reader.input().bytes()),
      threads_(threads),
      compressed_(is_compressed(reader.header())) {}

void SealedPayload::reseal(const Seed& new_key, Sink& out) {
  file::reseal_payload(key_, new_key, sealed_, out, threads_);
}

std::size_t SealedPayload::read(ByteSpan /*buffer*/) {
  throw Error(Cause::request, "a sealed payload can only be resealed");
}

void rewrite_ciphertext(const file::Writer& writer, file::Reader& reader, Sink& out, bool armor) {
  reader.finish();
  file::Output rewritten(out, armor);
  writer.write(rewritten);
  file::copy_payload(reader.input().bytes(), rewritten);
  rewritten.finish();
}

}  // namespace latcrypt::api
