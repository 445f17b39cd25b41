#include "api/pre/polynomials.hpp"

#include <algorithm>
#include <cmath>

#include "api/pre/ciphertext.hpp"
#include "core/reading.hpp"
#include "latcrypt/pre.hpp"

namespace latcrypt {
namespace api::pre {
namespace {

using file::Value;

constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
// This exceeds the q of Ring-GSW, so a result that depends on a bound capped at it is still refused.
constexpr double kMaxStoredBound = 0x1p62;

bool is_gsw(const Metadata& metadata) { return metadata.params->family() == math::Family::gsw; }

std::size_t most_polynomials(const math::Params& params) {
  return kMostBytes / (params.c0_bytes(params.ring().n()) + params.c1_bytes());
}

std::size_t checked_count(const Metadata& metadata, std::size_t count) {
  const math::Params& params = *metadata.params;
  if (count > most_polynomials(params)) {
    throw Error(Cause::request, full_name(params) + " takes at most " +
                                    std::to_string(most_polynomials(params)) +
                                    " polynomials at once; split them");
  }
  if (is_gsw(metadata) && !metadata.noise.decrypts(params)) {
    throw Error(Cause::request, "the result would be too noisy to decrypt; use fewer products or hops");
  }
  return count;
}

Value noise_value(const math::GswNoise& noise) {
  const auto whole = [](double bound) {
    return static_cast<std::int64_t>(std::ceil(std::min(bound, kMaxStoredBound)));
  };
  return Value::object(
      {{"top", whole(noise.top)}, {"bottom", whole(noise.bottom)}, {"magnitude", whole(noise.magnitude)}});
}

math::GswNoise read_noise(const Value& stored, const math::Params& params) {
  const auto bound = [&](std::string_view name) {
    return static_cast<double>(stored[name].number(1, static_cast<std::uint64_t>(kMaxStoredBound)));
  };
  const math::GswNoise noise{bound("top"), bound("bottom"), bound("magnitude")};
  if (!noise.decrypts(params)) stored.refuse();
  return noise;
}

Metadata read_metadata(const Label& label, const Value& header) {
  if (label.kind != Kind::ciphertext || !holds_polynomials(header))
    throw label.unwanted("a file of polynomials");
  Metadata metadata{label, &params_of(label)};
  metadata.hops = read_hops(header, *metadata.params);
  if (is_gsw(metadata)) metadata.noise = read_noise(header["noise"], *metadata.params);
  return metadata;
}

}  // namespace

PolynomialsState::PolynomialsState(Metadata metadata, std::shared_ptr<Backend> owner, std::size_t count)
    : Metadata(std::move(metadata)),
      backend(std::move(owner)),
      lattice(*backend, *params, checked_count(*this, count), params->ring().n()) {}

std::size_t read_count(const Value& header, const math::Params& params) {
  return header["polynomials"].number(1, most_polynomials(params));
}

}  // namespace api::pre

namespace pre {

using namespace api::pre;

Polynomials Polynomials::load(Context& context, Source& in) {
  return api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    const Metadata metadata = read_metadata(label, reader.header());
    const std::size_t count = read_count(reader.header(), *metadata.params);
    reader.expect("c0", count * metadata.params->c0_bytes(metadata.params->ring().n()));
    const auto state = std::make_shared<PolynomialsState>(
        metadata, context.engine().backend(crypt_work(*metadata.params, count)), count);
    read_sections(reader, state->lattice);
    reader.finish();
    reader.input().expect_end();
    return Polynomials(state);
  });
}

void Polynomials::save(Sink& out, const SaveOptions& options) const {
  file::Writer writer(state().label.header().set("hops", hops()).set("polynomials", size()));
  if (is_gsw(state())) writer.header().set("noise", noise_value(state().noise));
  add_sections(writer, state().lattice);
  writer.save(out, options.armor);
}

std::size_t Polynomials::size() const { return state().lattice.count; }
unsigned Polynomials::hops() const { return state().hops; }

}  // namespace pre
}  // namespace latcrypt
