#include <nanobind/ndarray.h>

#include <array>
#include <charconv>
#include <span>

#include "keys.hpp"
#include "latcrypt/ipfe.hpp"

namespace latcrypt::python {
namespace {

using Matrix = nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using RangeTexts = std::pair<std::string, std::string>;

/// Spells a matrix as CSV, a row at a time. Each float gets the fewest digits that tell it from its
/// neighbours, and an exponent, so that no point can pass for a mark between thousands.
class MatrixSource final : public Source {
 public:
  explicit MatrixSource(const Matrix& matrix) : matrix_(matrix) {}

  std::size_t read(ByteSpan buffer) override {
    while (text_.size() < buffer.size() && row_ < matrix_.shape(0)) {
      if (matrix_.dtype() == nb::dtype<std::int64_t>()) {
        spell_row<std::int64_t>();
      } else if (matrix_.dtype() == nb::dtype<float>()) {
        spell_row<float>(std::chars_format::scientific);
      } else if (matrix_.dtype() == nb::dtype<double>()) {
        spell_row<double>(std::chars_format::scientific);
      } else {
        throw Error(Cause::request, "the array must hold int64, float32 or float64");
      }
    }
    const std::size_t count = std::min(buffer.size(), text_.size());
    std::copy_n(text_.data(), count, buffer.data());
    text_.erase(0, count);
    return count;
  }

 private:
  template <class Number, class... Format>
  void spell_row(Format... format) {
    const std::size_t width = matrix_.shape(1);
    const Number* row = static_cast<const Number*>(matrix_.data()) + row_++ * width;
    std::array<char, 32> digits{};
    for (std::size_t i = 0; i < width; ++i) {
      text_.append(digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), row[i], format...).ptr);
      text_ += i + 1 < width ? ',' : '\n';
    }
  }

  const Matrix& matrix_;
  std::size_t row_ = 0;
  std::string text_;
};

/// Fills the array from the library's CSV, and returns false if a number does not fit. numpy's own parser
/// would add a third to the time of a decryption.
template <class Number>
bool read_numbers(const nb::bytes& csv,
                  const nb::ndarray<Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>& out) {
  const char* next = csv.c_str();
  const char* const end = next + csv.size();
  return released([&](Call&) {
    for (Number& number : std::span(out.data(), out.size())) {
      const auto [separator, failure] = std::from_chars(next, end, number);
      if (failure != std::errc() || separator == end || (*separator != ',' && *separator != '\n'))
        return false;
      next = separator + 1;
    }
    return next == end;
  });
}

constexpr ipfe::TableOptions kPlainCsv{.format = ipfe::Format::csv};

// Unlike those of the other schemes, this master key does not hold its public key.
std::pair<SecretKey, PublicKey> pair_of(const KeyPair& keys) { return {keys.secret_key, keys.public_key}; }

void bind_issuing(nb::module_& module) {
  module.def("setup_products", [](std::size_t length, const RangeTexts& x, const RangeTexts& y) {
    const ipfe::Shape shape{length, {x.first, x.second}, {y.first, y.second}};
    return released([&](Call& call) { return pair_of(ipfe::setup(call.context(), shape)); });
  });
  module.def("setup_model", [](nb::handle model, std::size_t length, const RangeTexts& x) {
    Input in(model);
    return released([&](Call& call) {
      const ipfe::ModelOptions options{length, {x.first, x.second}};
      return pair_of(ipfe::setup(call.context(), ipfe::Model::load(in.open()), options));
    });
  });
  module.def("model_key", [](const SecretKey& master, nb::handle model) {
    Input in(model);
    return released(
        [&](Call& call) { return ipfe::keygen(call.context(), master, ipfe::Model::load(in.open())); });
  });
  module.def("matrix_key", [](const SecretKey& master, const Matrix& vectors) {
    return released([&](Call& call) {
      MatrixSource in(vectors);
      return ipfe::keygen(call.context(), master, in, kPlainCsv, 0);
    });
  });
  module.def("table_key", [](const SecretKey& master, nb::handle vectors) {
    Input in(vectors);
    return released([&](Call& call) { return ipfe::keygen(call.context(), master, in.open()); });
  });
  module.def("disclosure", [](const SecretKey& key) {
    const ipfe::Disclosure shown = released([&](Call&) { return ipfe::disclosure(key); });
    return std::pair(shown.rank, shown.length);
  });
}

}  // namespace

void bind_inner_products(nb::module_& module) {
  bind_issuing(module);
  module.def("read_integers", read_numbers<std::int64_t>);
  module.def("read_floats", read_numbers<double>);
  module.def("encrypt_matrix", [](const PublicKey& key, const Matrix& rows, const Target& sink, bool armor) {
    Output out(sink);
    released([&](Call& call) {
      MatrixSource in(rows);
      ipfe::encrypt(call.context(), key, in, out.open(), kPlainCsv, {.armor = armor}, 0);
      out.commit();
    });
    return out.result();
  });
  module.def("encrypt_table", [](const PublicKey& key, nb::handle rows, const Target& sink, bool armor,
                                 ipfe::LabelColumn label) {
    return transform(rows, sink, [&](Call& call, Source& in, Sink& out) {
      ipfe::encrypt(call.context(), key, in, out, {}, {.armor = armor}, label);
    });
  });
  module.def("classify", [](const SecretKey& key, nb::handle source, bool scores) {
    return transform(source, {}, [&](Call& call, Source& in, Sink& out) {
      ipfe::classify(call.context(), key, in, out, {.scores = scores});
    });
  });
}

}  // namespace latcrypt::python
