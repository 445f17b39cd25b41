#include "api/ipfe/user.hpp"

#include <cmath>
#include <cstring>

#include "api/reading.hpp"
#include "svm/weights.hpp"

namespace latcrypt::api::ipfe {
namespace {

using file::Value;

constexpr double kErrorUnits = Classifier::kErrorUnits;

[[noreturn]] void damaged(const std::string& cause) { throw Error(Cause::damaged, "damaged: " + cause); }

std::vector<std::int64_t> read_stored_vectors(file::Reader& reader, const Params& params) {
  const std::size_t count = reader.header()["vectors"].number(1, User::max_vectors(params));
  const std::size_t entries = count * params.layout.columns.length;
  const Bytes bytes = reader.read_compressed("vectors", entries * sizeof(std::int64_t));
  if (bytes.size() != entries * sizeof(std::int64_t)) damaged("the key's vectors have the wrong size");
  std::vector<std::int64_t> vectors(entries);
  std::memcpy(vectors.data(), bytes.data(), bytes.size());
  const auto bound = static_cast<std::int64_t>(params.layout.y.bound());
  if (std::ranges::any_of(vectors, [bound](std::int64_t entry) { return entry < -bound || entry > bound; })) {
    damaged("a vector of the key is past the bound");
  }
  return vectors;
}

Classifier read_classifier(file::Reader& reader, const Layout& layout) {
  const Value& fields = reader.header()["model"];
  const Bytes text = reader.read_compressed("model", svm::Model::kMaxBytes);
  MemorySource source(text);
  try {
    const std::string& step = fields["step"].text();
    const std::uint64_t error =
        fields["error"].number(0, static_cast<std::uint64_t>(svm::kTolerance * kErrorUnits));
    Classifier classifier{svm::Model::read(source), rows::Grid("y", step, step).step(),
                          static_cast<double>(error) / kErrorUnits};
    if (svm::Weights::count_for(classifier.outline) != reader.header()["vectors"].number(1, SIZE_MAX) ||
        (classifier.outline.kernel == svm::Kernel::rbf && !layout.norm)) {
      damaged("the key's model does not suit its vectors");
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

User::User(Authority authority, std::vector<std::int64_t> vectors, std::size_t rank,
           std::optional<Classifier> classifier)
    : authority_(std::move(authority)),
      vectors_(std::move(vectors)),
      rank_(rank),
      classifier_(std::move(classifier)) {
  label = authority_.label(Kind::user_key);
}

std::shared_ptr<User> User::read(const Label& label, file::Reader& reader) {
  Authority authority = Authority::read(label, reader);
  const Layout& layout = authority.params.layout;
  std::vector<std::int64_t> vectors = read_stored_vectors(reader, authority.params);
  const std::size_t rank = reader.header()["rank"].number(0, layout.columns.length);
  std::optional<Classifier> classifier;
  if (reader.header().has("model")) classifier = read_classifier(reader, layout);
  return std::make_shared<User>(std::move(authority), std::move(vectors), rank, std::move(classifier));
}

void User::write(file::Writer& writer) const {
  writer.header().set("vectors", count()).set("rank", rank_);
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
  report.set("vectors", count()).set("rank", rank_).set("length", params().layout.columns.length);
  report.set("reveals", "rank " + std::to_string(rank_) + " of " +
                            std::to_string(params().layout.columns.length) +
                            (needs_norm() ? ", and each row's norm" : ""));
  if (!classifier_) return;
  const svm::Model& model = classifier_->outline;
  Value facts = Value::object({{"svm_type", model.type_name}, {"kernel_type", model.kernel_name}});
  if (!model.labels.empty()) facts.set("labels", Value::list({model.labels.begin(), model.labels.end()}));
  facts.set("step", classifier_->step.text()).set("score_error", Value::real(classifier_->score_error));
  report.set("model", facts);
}

void User::expect_decrypting() const {
  if (classifier_)
    throw named(origin, {Cause::request, "this key holds a model, so use classify, not decrypt"});
}

const Classifier& User::classifier() const {
  if (!classifier_) {
    throw named(origin,
                {Cause::request, "this key holds no model; use decrypt, or a key from keygen --model"});
  }
  return *classifier_;
}

math::Disclosure User::disclosure() const {
  math::Disclosure facts{count(), rank_, params().layout.columns.length, needs_norm()};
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
