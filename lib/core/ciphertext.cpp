#include "core/ciphertext.hpp"

#include "base/declassify.hpp"
#include "core/reading.hpp"
#include "core/scheme.hpp"
#include "core/sealed_payload.hpp"
#include "file/header.hpp"
#include "file/payload.hpp"
#include "file/zstd.hpp"

namespace latcrypt::api {
namespace {

void seal_content(Engine& engine, const CiphertextKeys& keys, const file::Value& header,
                  const std::optional<SecretKey>& signer, Source& content, Sink& sealed) {
  if (!signer) return file::seal_payload(keys.key.payload(), content, sealed);
  const Statement statement = Statement::about(header, keys.audience, signer->state().label.fingerprint);
  SigningSource payload(engine, *signer, statement, content);
  file::seal_payload(keys.key.payload(), payload, sealed);
}

/// Gives write_content() the sink that takes a payload's content, which is compressed if the header says so.
template <class WriteContent>
void unpack_content(const file::Value& header, Sink& out, const WriteContent& write_content) {
  if (!is_compressed(header)) return write_content(out);
  file::DecompressingSink frame(out);
  write_content(frame);
  frame.finish();
}

}  // namespace

bool is_compressed(const file::Value& header) {
  const std::string& method = header["compression"].text();
  if (method != "zstd" && method != "none") file::needs_newer_release("the compression \"" + method + "\"");
  return method == "zstd";
}

void write_ciphertext(Engine& engine, const CiphertextKeys& keys, file::Writer& writer, Source& in, Sink& out,
                      const EncryptSettings& settings) {
  const EncryptFields& options = settings.state();
  file::Value& header = writer.header();
  auto* const resealed = dynamic_cast<SealedPayload*>(&in);
  const bool compressed = resealed != nullptr ? resealed->is_compressed() : options.compress;
  header.set("compression", compressed ? "zstd" : "none");
  if (resealed != nullptr) resealed->carry_signature(header, keys.audience);
  if (options.signer) file::mark_signed(header);
  // The MAC is part of the ciphertext.
  header.set("mac", declassified(keys.key.mac(header, keys.rewritten)));

  file::Output sealed(out, options.armor);
  writer.write(sealed);
  WatchedSource plain(engine, "encrypting", in);
  if (resealed != nullptr && resealed->is_kept_whole()) {
    resealed->reseal(keys.key.payload(), sealed);
  } else if (resealed == nullptr && compressed) {
    file::CompressingSource frame(plain);
    seal_content(engine, keys, header, options.signer, frame, sealed);
  } else {
    seal_content(engine, keys, header, options.signer, resealed != nullptr ? in : plain, sealed);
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

void open_payload(Engine& engine, const CiphertextKeys& keys, file::Reader& reader, Sink& out,
                  const DecryptFields& settings) {
  if (!file::is_signed(reader.header())) {
    if (!settings.from.empty()) refuse_unsigned();
    return open_payload(keys, reader, out);
  }
  file::PayloadSource payload(keys.key.payload(), reader.input().bytes());
  SignedContent content(engine, settings.from, reader.header(), keys.audience, payload);
  unpack_content(reader.header(), out, [&](Sink& sink) {
    for (ByteView more = content.read_some(); !more.empty(); more = content.read_some()) sink.write(more);
  });
  if (!settings.from.empty() && settings.on_signer) settings.on_signer(to_hex(content.signer()));
}

void open_payload(const CiphertextKeys& keys, file::Reader& reader, Sink& out) {
  if (file::is_signed(reader.header())) reader.header()["format"].refuse();
  unpack_content(reader.header(), out,
                 [&](Sink& sink) { file::open_payload(keys.key.payload(), reader.input().bytes(), sink); });
}

void rewrite_ciphertext(const file::Writer& writer, file::Reader& reader, Sink& out, bool armor) {
  reader.finish();
  file::Output rewritten(out, armor);
  writer.write(rewritten);
  file::copy_payload(reader.input().bytes(), rewritten);
  rewritten.finish();
}

}  // namespace latcrypt::api
