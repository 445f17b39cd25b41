// Stored files depend on the known answers of formats/spec/lattice.md, so they must never change.
#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "backend/algebra.hpp"
#include "backend/open.hpp"

using namespace latcrypt;

namespace {

template <class Values>
std::string line(const std::string& name, const Values& values) {
  std::string text = name + ":";
  for (const auto& value : values) text += " " + std::to_string(value);
  return text + "\n";
}

std::string packed_line(const std::string& name, CoeffsView element, const Packing& packing) {
  Bytes bytes(packing.bytes());
  pack(bytes, element, packing);
  return name + ": " + to_hex(bytes) + "\n";
}

std::string answers(Backend& backend) {
  const Algebra toy(backend, Ring::get(8, {7681, 12289}));
  const Algebra wide(backend, Ring::get(8, transform_primes(8, 30, 2)));
  const Stream stream = Coins(Seed()).stream("test").at(1);
  const Coeffs a = to_coeff(toy.uniform(stream, 1));
  const Gadget gadget(toy.ring(), 5);
  std::vector<std::int32_t> digits;
  for (const Digit& digit : gadget.digits())
    digits.push_back(digit.of(residues(a)[std::size_t{8} * digit.prime]));

  return "stream key: " + to_hex(stream.key.bytes) + "\n" +
         line("uniform, slots modulo each prime", residues(toy.uniform(stream, 1))) +
         line("its centred coefficients", lift(a)) + line("digits of the first, base 32", digits) +
         line("rounded modulo 1000", round_to(1000, a, 8)) +
         packed_line("coefficients, packed", a, Packing(toy.ring())) +
         packed_line("rounded by 10 bits", a, {toy.ring(), 8, 10}) +
         line("binomial", lift(wide.noise(Noise::binomial(), stream, 1))) +
         line("gaussian(3.19)", lift(wide.noise(Noise::gaussian(kSigma), stream, 1))) +
         line("gaussian(2^20)", lift(wide.noise(Noise::gaussian(0x1p20), stream, 1))) +
         line("gaussian(2^33)", lift(wide.noise(Noise::gaussian(0x1p33), stream, 1)));
}

}  // namespace

TEST_CASE("the specification's known answers hold") {
  std::ostringstream specification;
  specification << std::ifstream(LATCRYPT_SOURCE_DIR "/formats/spec/lattice.md").rdbuf();
  const std::string text = specification.str();
  CHECK(text.substr(text.rfind("stream key:")) == answers(*open_reference()) + "```\n");
}

// A slip in the last bits of the fixed-point arithmetic changes only one sample in millions.
TEST_CASE("four million wide Gaussians keep their bits") {
  const auto backend = open_cpu(1);
  const Algebra algebra(*backend, Ring::get(16384, transform_primes(16384, 30, 1)));
  const Coeffs samples = algebra.noise(Noise::gaussian(0x1p20), Coins(Seed()).stream("test"), 256);
  CHECK(to_hex(sha256(packed(samples).bytes())) ==
        "13a10fa7b3dac3657bcd28b518650649099a432dabed9ae6025b98058516838b");
}
