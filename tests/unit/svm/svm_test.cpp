// LIBSVM itself is the oracle for labels and decision values.

#include <svm.h>

#include <catch2/catch.hpp>
#include <cstdio>
#include <random>
#include <sstream>

#include "support/authority.hpp"

namespace latcrypt {
namespace {

using Catch::Contains;
using namespace latcrypt::test;

constexpr std::string_view kModel =
    "svm_type c_svc\nkernel_type rbf\ngamma 0.5\nnr_class 3\ntotal_sv 3\nrho 0.1 -0.2 0.3\nlabel 7 -2 40\n"
    "nr_sv 1 1 1\nSV\n1 0.5 1:1 2:0.25 \n-1 0.25 2:-1 \n-0.5 -0.25 \n";

struct Sample {
  std::vector<std::vector<svm_node>> rows;
  std::vector<double> labels;
  std::string text;
};

// Values in thousandths from -2 to 2, of which a quarter are left out.
Sample sample(std::size_t count, int first_index, int last_index, unsigned classes) {
  std::mt19937 generator(static_cast<unsigned>(count));
  Sample made;
  for (std::size_t row = 0; row < count; ++row) {
    std::vector<svm_node>& nodes = made.rows.emplace_back();
    made.labels.push_back(5 - 3.0 * static_cast<double>(generator() % classes));
    made.text += "+1";
    for (int index = first_index; index <= last_index; ++index) {
      if (generator() % 4 == 0) continue;
      nodes.push_back({index, (static_cast<double>(generator() % 4001) - 2000) / 1000});
      made.text += " " + std::to_string(index) + ":" + std::to_string(nodes.back().value);
    }
    nodes.push_back({-1, 0});
    made.text += "\n";
  }
  return made;
}

class Oracle {
 public:
  Oracle(int type, int kernel, Sample data) {
    svm_set_print_string_function([](const char* /*progress*/) {});
    std::vector<svm_node*> rows;
    for (std::vector<svm_node>& row : data.rows) rows.push_back(row.data());
    const svm_problem problem{static_cast<int>(rows.size()), data.labels.data(), rows.data()};
    const svm_parameter settings{type, kernel,  3,       0.3, 0.2, 10, 0.001, 2,
                                 0,    nullptr, nullptr, 0.3, 0.1, 1,  0};
    svm_model* trained = svm_train(&problem, &settings);
    svm_save_model(path_.c_str(), trained);
    svm_free_and_destroy_model(&trained);
    model_ = svm_load_model(path_.c_str());
  }
  Oracle(const Oracle&) = delete;
  ~Oracle() {
    svm_free_and_destroy_model(&model_);
    std::fclose(file_);
  }

  [[nodiscard]] ipfe::Model model() const {
    FileSource in(path_);
    return ipfe::Model::load(in);
  }

  double predict(const std::vector<svm_node>& row, std::vector<double>& decisions) const {
    decisions.resize(static_cast<std::size_t>(model_->nr_class * (model_->nr_class - 1) / 2));
    return svm_predict_values(model_, row.data(), decisions.data());
  }

 private:
  std::FILE* file_ = std::tmpfile();
  std::string path_ = "/proc/self/fd/" + std::to_string(fileno(file_));
  svm_model* model_;
};

struct Analyst {
  explicit Analyst(const ipfe::Model& model)
      : keys(ipfe::setup(context, model, {.x = {"2", "0.001"}})),
        key(loaded<SecretKey>(saved(ipfe::keygen(context, keys.secret_key, model)))) {}

  std::string classify(std::string_view rows, bool scores = false) {
    const std::string ciphertext =
        piped(rows, [&](Source& in, Sink& out) { ipfe::encrypt(context, keys.public_key, in, out); });
    return piped(ciphertext, [&](Source& in, Sink& out) { ipfe::classify(context, key, in, out, {scores}); });
  }

  Context context;
  KeyPair keys;
  SecretKey key;
};

double next_number(std::istream& in) {
  double value = NAN;
  in >> value;
  return value;
}

std::string complaint_about(const std::string& model) {
  return complaint_of([&] { loaded<ipfe::Model>(model); });
}

}  // namespace

TEST_CASE("every kind of model predicts as in LIBSVM, within the error that its key states") {
  const int type = GENERATE(as<int>(), C_SVC, NU_SVC, ONE_CLASS, EPSILON_SVR, NU_SVR);
  const int kernel = GENERATE(as<int>(), LINEAR, POLY, RBF, SIGMOID);
  CAPTURE(type, kernel);
  const Oracle oracle(type, kernel, sample(60, type == NU_SVC ? 0 : 1, 5, type == C_SVC ? 4 : 2));
  Analyst analyst(oracle.model());
  const double error = ipfe::disclosure(analyst.key).score_error.value();
  CHECK(error <= 1e-4);

  const Sample unseen = sample(100, 0, 7, 2);
  std::istringstream labels(analyst.classify(unseen.text));
  std::istringstream scores(replaced(analyst.classify(unseen.text, true), ",", " "));
  const double slack = error + 1e-9;
  for (const std::vector<svm_node>& row : unseen.rows) {
    std::vector<double> decisions;
    const double label = oracle.predict(row, decisions);
    REQUIRE(next_number(labels) == Approx(label).epsilon(0).margin(slack));
    for (const double decision : decisions)
      REQUIRE(next_number(scores) == Approx(decision).epsilon(0).margin(slack));
  }
}

TEST_CASE("a linear model collapses to one vector for each pair of classes") {
  const ipfe::Disclosure linear =
      ipfe::disclosure(Analyst(Oracle(C_SVC, LINEAR, sample(60, 1, 9, 3)).model()).key);
  CHECK(linear.vectors == 3);
  CHECK(linear.rank == 3);
  CHECK(linear.length == 9);
  CHECK_FALSE(linear.norm);
  const ipfe::Disclosure rbf = ipfe::disclosure(Analyst(Oracle(C_SVC, RBF, sample(60, 1, 9, 3)).model()).key);
  CHECK(rbf.rank == 9);
  CHECK(rbf.norm);
}

TEST_CASE("models without support vectors, and tied votes, give LIBSVM's label") {
  CHECK(Analyst(Oracle(C_SVC, RBF, sample(5, 1, 3, 1)).model()).classify("1 1:1\n") == "5\n");
  const std::string circle =
      "svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 0\nrho 1 -1 1\nlabel 1000000 -2 40\nnr_sv 0 "
      "0 0\nSV\n";
  CHECK(Analyst(loaded<ipfe::Model>(circle)).classify("1 1:1\n") == "1000000\n");
  CHECK(Analyst(loaded<ipfe::Model>(replaced(circle, "1 -1 1", "0 0 0"))).classify("1 1:1\n") == "40\n");
}

TEST_CASE("a model reads the same however it was saved") {
  const auto scores = [](const std::string& text) {
    return Analyst(loaded<ipfe::Model>(text)).classify("1,2\n", true);
  };
  const std::string saved_otherwise =
      "\xEF\xBB\xBF" +
      replaced(replaced(replaced(std::string(kModel), "nr_sv", "probA 1 2 3\nnr_sv"), " ", " \t"), "\n",
               "\r\n\r\n");
  CHECK(scores(saved_otherwise) == scores(std::string(kModel)));
}

TEST_CASE("a bad model is refused with its cause") {
  const auto [from, to, cause] = GENERATE(Catch::Generators::table<std::string, std::string, std::string>({
      {"rbf", "precomputed", "precomputed kernel"},
      {"rbf", "cubic", "'cubic' is not known"},
      {"svm_type c_svc", "+1 1:0.5", "data file"},
      {"svm_type c_svc", "solver_type L2R_LR", "not a LIBSVM model"},
      {"c_svc", "one_class", "nr_class"},
      {"gamma 0.5\n", "", "no line gamma"},
      {"gamma 0.5", "gamma -1", "below 0"},
      {"gamma 0.5", "gamma 1\ngamma 2", "line 4: 'gamma' is given twice"},
      {"nr_class 3", "nr_class 2000000000", "nr_class"},
      {"nr_class 3", "nr_class 2", "rho has 3 values, not 1"},
      {"total_sv 3", "total_sv -1", "total_sv"},
      {"nr_sv 1 1 1", "nr_sv 1 1 2", "does not add up"},
      {"rho 0.1", "rho nan", "not a finite number"},
      {"2:-1", "2:1e999", "line 11: '1e999' is not a finite number"},
      {"2:-1", "-1:1", "line 11: '-1:1' is not a feature"},
      {"-0.5 -0.25 \n", "", "cut short"},
      {"-0.5 -0.25", "-0.5", "2 coefficients"},
      {"-0.5 -0.25", "1 1\n1 1", "line 13: the model has more support vectors"},
  }));
  CHECK_THAT(complaint_about(replaced(std::string(kModel), from, to)), Contains(cause));
}

TEST_CASE("no change to a model's text does worse than a refusal") {
  std::size_t refused = 0;
  const auto try_model = [&](const std::string& text) {
    const std::optional<Cause> cause = failure_of([&] { loaded<ipfe::Model>(text); });
    REQUIRE(cause.value_or(Cause::request) == Cause::request);
    refused += cause ? 1 : 0;
  };
  for (std::size_t at = 0; at < kModel.size(); ++at) {
    try_model(std::string(kModel.substr(0, at)));
    for (const char* text : {"", " ", "\n", ":", "-", "9", "0", "#", "\"", ",", "e", "\v", "99999999999"})
      try_model(std::string(kModel).replace(at, 1, text));
  }
  CHECK(refused > 10 * kModel.size());
}

TEST_CASE("a model that the authority has no room for is refused") {
  Context context;
  const SecretKey master = ipfe::setup(context, {2, {"2"}, {"10"}}).secret_key;
  const auto refusal = [&](const std::string& text) {
    return complaint_of([&] { ipfe::keygen(context, master, loaded<ipfe::Model>(text)); });
  };
  const std::string linear = replaced(std::string(kModel), "rbf", "linear");
  CHECK_THAT(refusal(std::string(kModel)), Contains("norm"));
  CHECK_THAT(refusal(linear), Contains("within 0.0001"));
  CHECK_THAT(refusal(replaced(linear, "2:-1", "3:-1")), Contains("past the length 2"));
  CHECK_THAT(refusal(replaced(linear, "2:-1", "0:-1")), Contains("feature 0"));
  const auto setup_refusal = [&](const std::string& text) {
    return complaint_of([&] { ipfe::setup(context, loaded<ipfe::Model>(text), {.x = {"1"}}); });
  };
  CHECK_THAT(setup_refusal(replaced(linear, "2:-1", "2000000000:1")), Contains("limit is 16384"));
  CHECK_THAT(setup_refusal(replaced(linear, "-1 0.25 2:-1", "1e300 1 2:1e300")), Contains("no precision"));
}

}  // namespace latcrypt
