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
  header.set("compression", options.compress ? "zstd" : "none");
  // The MAC is part of the ciphertext.
  header.set("mac", declassified(keys.key.mac(header, keys.rewritten)));

  file::Output sealed(out, options.armor);
  writer.write(sealed);
  WatchedSource plain(engine, "encrypting", in);
  if (options.compress) {
    file::CompressingSource frame(plain);
    file::seal_payload(keys.key.payload(), frame, sealed);
  } else {
    file::seal_payload(keys.key.payload(), plain, sealed);
  }
  sealed.finish();
}

void open_ciphertext(const CiphertextKeys& keys, bool valid, file::Reader& reader, Sink& out) {
  accept_header(keys, valid, reader);
  open_payload(keys, reader, out);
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

void rewrite_ciphertext(const file::Writer& writer, file::Reader& reader, Sink& out, bool armor) {
  reader.finish();
  file::Output rewritten(out, armor);
  writer.write(rewritten);
  file::copy_payload(reader.input().bytes(), rewritten);
  rewritten.finish();
}

}  // namespace latcrypt::api
