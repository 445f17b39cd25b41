#include "api/ipfe/user.hpp"

#include <cmath>

#include <fmt/core.h>
#include "core/reading.hpp"
#include "file/zstd.hpp"
#include "ipfe/rank.hpp"
#include "latcrypt/reason.hpp"
#include "svm/weights.hpp"

namespace latcrypt::api::ipfe {
namespace {

using file::Value;

constexpr double kErrorUnits = Classifier::kErrorUnits;
// A stored model may have so many lines beside its support vectors. Its header needs at most 14.
constexpr std::size_t kOtherModelLines = 64;
constexpr const char* kUnsuitedModel = "the key's model does not suit its vectors";

[[noreturn]] void damaged(const std::string& cause) { throw Error(Cause::damaged, "damaged: " + cause); }

std::vector<std::int64_t> unpack_vectors(const file::Frame& frame, const Params& params) {
  std::vector<std::int64_t> vectors(frame.size / sizeof(std::int64_t));
  file::decompress(frame.stored, {reinterpret_cast<std::uint8_t*>(vectors.data()), frame.size});
  const auto bound = static_cast<std::int64_t>(params.layout.y.bound());
  if (std::ranges::any_of(vectors, [bound](std::int64_t entry) { return entry < -bound || entry > bound; })) {
    damaged("a vector of the key is past the bound");
  }
  return vectors;
}

Classifier unpack_classifier(const file::Frame& frame, const Value& fields, const Layout& layout,
                             std::size_t vectors) {
  const Bytes text = frame.content();
  // Otherwise a small frame could hold millions of lines to parse. A line may end in CR LF.
  const auto ends = std::ranges::count_if(text, [](std::uint8_t c) { return c == '\n' || c == '\r'; });
  if (static_cast<std::size_t>(ends) > 2 * (vectors + kOtherModelLines)) damaged(kUnsuitedModel);
  MemorySource source(text);
  try {
    const std::string& step = fields["step"].text();
    const std::uint64_t error =
        fields["error"].number(0, static_cast<std::uint64_t>(svm::kTolerance * kErrorUnits));
    Classifier classifier{svm::Model::read(source), rows::Grid("y", step, step).step(),
                          static_cast<double>(error) / kErrorUnits};
    if (svm::Weights::count_for(classifier.outline) != vectors ||
        (classifier.outline.kernel == svm::Kernel::rbf && !layout.norm)) {
      damaged(kUnsuitedModel);
    }
    return classifier;
  } catch (const Error& error) {
    if (error.cause() != Cause::request) throw;
    damaged(std::string("the key's model: ") + error.what());
  }
}

}  // namespace

std::size_t User::max_vectors(const Params& params) {
  const std::size_t each =
      std::max(params.lattice.key_bytes(1), params.lattice.length() * sizeof(std::int64_t));
  return math::Params::kMaxKeyBytes / each - params.layout.norm_digits();
}

User::User(Authority authority, std::vector<std::int64_t> vectors, std::optional<Classifier> classifier)
    : authority_(std::move(authority)), vectors_(std::move(vectors)), classifier_(std::move(classifier)) {
  label = authority_.label(Kind::user_key);
}

std::shared_ptr<User> User::read(Authority authority, file::Reader& reader) {
  const Layout& layout = authority.params.layout;
  const Value& header = reader.header();
  const std::size_t count = header["vectors"].number(1, max_vectors(authority.params));
  // The stated rank must be well formed, but nothing vouches for it, so rank() computes its own.
  static_cast<void>(header["rank"].number(0, layout.columns.length));
  const std::size_t vector_bytes = count * layout.columns.length * sizeof(std::int64_t);
  const file::Frame vector_frame = reader.read_frame("vectors", vector_bytes);
  if (vector_frame.size != vector_bytes) damaged("the key's vectors have the wrong size");
  std::optional<file::Frame> model_frame;
  if (header.has("model")) model_frame = reader.read_frame("model", svm::Model::kMaxBytes);

  // The secret is raw, and about as large as the vectors or larger: it shows that the count is no bluff.
  reader.input().expect_more(authority.params.lattice.key_bytes(count));
  std::vector<std::int64_t> vectors = unpack_vectors(vector_frame, authority.params);
  std::optional<Classifier> classifier;
  if (model_frame) classifier = unpack_classifier(*model_frame, header["model"], layout, count);
  return std::make_shared<User>(std::move(authority), std::move(vectors), std::move(classifier));
}

std::size_t User::rank() const {
  std::call_once(rank_once_, [&] { rank_ = math::rank_of(vectors_, params().layout.columns.length); });
  return rank_;
}

void User::write(file::Writer& writer) const {
  writer.header().set("vectors", count()).set("rank", rank());
  authority_.write(writer);
  writer.add_compressed("vectors", {reinterpret_cast<const std::uint8_t*>(vectors_.data()),
                                    vectors_.size() * sizeof(std::int64_t)});
  if (!classifier_) return;
  writer.header().set("model",
                      Value::object({{"step", classifier_->step.text()},
                                     {"error", std::llrint(classifier_->score_error * kErrorUnits)}}));
  writer.add_compressed("model", bytes_of(classifier_->outline.outline));
}

void User::describe(Value& report) const {
  report.set("vectors", count()).set("rank", rank()).set("length", params().layout.columns.length);
  report.set("reveals", fmt::format("rank {} of {}{}", rank(), params().layout.columns.length,
                                    needs_norm() ? ", and each row's norm" : ""));
  if (!classifier_) return;
  const svm::Model& model = classifier_->outline;
  Value facts = Value::object({{"svm_type", model.type_name}, {"kernel_type", model.kernel_name}});
  if (!model.labels.empty()) facts.set("labels", Value::list({model.labels.begin(), model.labels.end()}));
  facts.set("step", classifier_->step.text()).set("score_error", Value::real(classifier_->score_error));
  report.set("model", facts);
}

void User::expect_decrypting() const {
  if (classifier_)
    throw named(origin, DetailedError(Cause::request, "this key holds a model", Reason::key_has_model));
}

const Classifier& User::classifier() const {
  if (!classifier_) {
    throw named(origin, DetailedError(Cause::request, "this key holds no model", Reason::key_has_no_model));
  }
  return *classifier_;
}

math::Disclosure User::disclosure() const {
  math::Disclosure facts{count(), rank(), params().layout.columns.length, needs_norm()};
  if (classifier_) facts.score_error = classifier_->score_error;
  return facts;
}

std::vector<std::int64_t> User::lattice_vectors() const {
  const std::size_t length = params().layout.columns.length;
  const std::size_t padded = params().lattice.length();
  std::vector<std::int64_t> all(keys() * padded);
  for (std::size_t k = 0; k < count(); ++k) std::copy_n(&vectors_[k * length], length, &all[k * padded]);
  for (std::size_t k = count(); k < keys(); ++k) all[k * padded + length + k - count()] = 1;
  return all;
}

}  // namespace latcrypt::api::ipfe
