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
// Above every q, so a bound that is cut to this still refuses whatever depends on it.
constexpr double kWidestStored = 0x1p62;

bool is_gsw(const History& history) { return history.params->family() == math::Family::gsw; }

std::size_t most_polynomials(const math::Params& params) {
  return kMostBytes / (params.c0_bytes(params.ring().n()) + params.c1_bytes());
}

std::size_t checked_count(const History& history, std::size_t count) {
  const math::Params& params = *history.params;
  if (count > most_polynomials(params)) {
    throw Error(Cause::request, full_name(params) + " takes at most " +
                                    std::to_string(most_polynomials(params)) +
                                    " polynomials at once; split them");
  }
  if (is_gsw(history) && !history.noise.decrypts(params)) {
    throw Error(Cause::request, "the result would be too noisy to decrypt; use fewer products or hops");
  }
  return count;
}

Value noise_value(const math::GswNoise& noise) {
  const auto whole = [](double bound) {
    return static_cast<std::int64_t>(std::ceil(std::min(bound, kWidestStored)));
  };
  return Value::object(
      {{"top", whole(noise.top)}, {"bottom", whole(noise.bottom)}, {"magnitude", whole(noise.magnitude)}});
}

math::GswNoise read_noise(const Value& stored, const math::Params& params) {
  const auto bound = [&](std::string_view name) {
    return static_cast<double>(stored[name].number(1, static_cast<std::uint64_t>(kWidestStored)));
  };
  const math::GswNoise noise{bound("top"), bound("bottom"), bound("magnitude")};
  if (!noise.decrypts(params)) stored.refuse();
  return noise;
}

History read_history(const Label& label, const Value& header) {
  if (label.kind != Kind::ciphertext || !holds_polynomials(header))
    throw label.unwanted("a file of polynomials");
  History history{label, &params_of(label)};
  history.hops = read_hops(header, *history.params);
  if (is_gsw(history)) history.noise = read_noise(header["noise"], *history.params);
  return history;
}

}  // namespace

PolynomialsState::PolynomialsState(History history, std::shared_ptr<Backend> owner, std::size_t count)
    : History(std::move(history)),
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
    const History history = read_history(label, reader.header());
    const std::size_t count = read_count(reader.header(), *history.params);
    reader.expect("c0", count * history.params->c0_bytes(history.params->ring().n()));
    const auto state = std::make_shared<PolynomialsState>(
        history, context.engine().backend(crypt_work(*history.params, count)), count);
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
