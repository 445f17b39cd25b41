#include "api/pre/ciphertext.hpp"

#include <array>

#include "api/pre/keys.hpp"

namespace latcrypt::api::pre {
namespace {

constexpr std::array<std::string_view, 2> kRewritten = {"fingerprint", "hops"};

}  // namespace

unsigned read_hops(const file::Value& header, const math::Params& params) {
  return static_cast<unsigned>(header["hops"].number(0, params.hop_limit()));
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
Envelope envelope_of(const Seed& seed, const Label& label) {
  return {{seed, Transcript("latcrypt pre binding").add(label.scheme).add(label.params.canonical()).digest()},
          kRewritten};
}

// A re-encrypted ciphertext is no function of its seed, so the MAC is the only check.
void Private::decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
                      const DecryptFields& /*options*/) const {
  expect_file(ciphertext, reader.header());
  expect_opens(ciphertext);
  read_hops(reader.header(), params());
  const auto backend = engine.backend(crypt_work(params(), 1));
  const math::PackedBuffer lattice(*backend, params(), 1, kSeedBits);
  read_sections(reader, lattice);
  Seed seed;
  math::decrypt(seed.bytes, *on(backend), lattice);
  open_ciphertext(envelope_of(seed, ciphertext), /*valid=*/true, reader, out);
}

}  // namespace latcrypt::api::pre
