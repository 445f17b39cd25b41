#include "api/pre/ciphertext.hpp"

#include <array>

#include "api/pre/keys.hpp"
#include "latcrypt/reason.hpp"
#include "pre/encapsulation.hpp"

namespace latcrypt::api::pre {
namespace {

constexpr std::array<std::string_view, 2> kRewritten = {"fingerprint", "hops"};

// The MAC covers this mark, so it stays on a file through every hop.
constexpr std::string_view kMark = "derived_coins";

}  // namespace

unsigned read_hops(const file::Value& header, const math::Params& params) {
  return static_cast<unsigned>(header["hops"].number(0, params.hop_limit()));
}

void mark_fresh(file::Value& header) { header.set("hops", 0).set(kMark, true); }

bool is_checkable(const file::Value& header, const math::Params& params) {
  return read_hops(header, params) == 0 && header.has(kMark) && header[kMark].flag();
}

bool holds_polynomials(const file::Value& header) { return header.has("polynomials"); }

void expect_file(const Label& label, const file::Value& header) {
  label.expect(label.scheme, Kind::ciphertext);
  if (holds_polynomials(header)) {
    throw Error(Cause::request, "this holds encrypted polynomials, not a file: the library works on those");
  }
}

void add_sections(file::Writer& writer, const math::Packed& lattice) {
  writer.add("c0", lattice.c0);
  writer.add("c1", lattice.c1);
}

void read_sections(file::Reader& reader, const math::Packed& lattice) {
  reader.read_into("c0", lattice.c0);
  reader.read_into("c1", lattice.c1);
}

// The keys cannot depend on the lattice ciphertext, which every hop replaces.
CiphertextKeys keys_of(const Seed& seed, const Label& label) {
  return {{seed, Transcript("latcrypt pre binding").add(label.scheme).add(label.params.canonical()).digest()},
          kRewritten,
          ForOwner{}};
}

void Private::expect_addressed(const Label& ciphertext, file::Reader& reader) const {
  expect_file(ciphertext, reader.header());
  expect_opens(ciphertext);
}

void Private::decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
                      const DecryptFields& options) const {
  open_payload(engine, open_header(engine, ciphertext, reader, options), reader, out, options);
}

// A file that has made a hop, or has no mark, is no function of its seed, so the MAC is its only check.
CiphertextKeys Private::open_header(Engine& engine, const Label& ciphertext, file::Reader& reader,
                                    const DecryptFields& options) const {
  expect_addressed(ciphertext, reader);
  const bool checkable = is_checkable(reader.header(), params());
  if (options.checked_only && !checkable) {
    throw DetailedError(Cause::request,
                        read_hops(reader.header(), params()) == 0
                            ? "it cannot be checked, because its writer did not mark it for that"
                            : "it cannot be checked, because it has been re-encrypted",
                        Reason::unchecked_ciphertext);
  }
  const auto backend = engine.backend(crypt_work(params(), checkable ? 2 : 1));
  const math::PackedBuffer lattice(*backend, params(), 1, kSeedBits);
  read_sections(reader, lattice);
  Seed seed;
  math::decrypt(seed.bytes, *on(backend), lattice);
  const bool valid =
      checkable ? math::encapsulates(lattice, *key()->on(backend), label.fingerprint, seed) : true;
  CiphertextKeys keys = keys_of(seed, ciphertext);
  keys.audience = ForOwner{.reencrypted = read_hops(reader.header(), params()) > 0};
  accept_header(keys, valid, reader);
  return keys;
}

}  // namespace latcrypt::api::pre
