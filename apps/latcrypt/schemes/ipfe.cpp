#include "latcrypt/ipfe.hpp"

#include <sstream>

#include "options/signer_flags.hpp"
#include "scheme.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kLength{"--length", "N", "How many entries a row has"};
constexpr Flag kMaxX{"--max-x", "NUMBER", "The bound on the absolute values in rows"};
constexpr Flag kMaxY{"--max-y", "NUMBER", "The bound on the absolute values in the vectors of keys"};
constexpr Flag kStepX{"--step-x", "NUMBER", "Round rows to this step (default: whole numbers only)"};
constexpr Flag kStepY{"--step-y", "NUMBER", "Round vectors to this step (default: whole numbers only)"};
constexpr Flag kModel{"--model", "FILE", "A model that LIBSVM's svm-train wrote"};
constexpr Flag kVectors{"--vectors", "FILE", "A table with one vector in each row"};
constexpr Flag kFormat{"--format", "csv|libsvm", "The table's format (default: its first rows decide)"};
constexpr Flag kHeader{"--header", "", "The CSV table has a header, though it looks like numbers"};
constexpr Flag kLabelColumn{"--label-column", "N",
                            "Leave out this CSV column, from 1; 0 if every column is data"};

constexpr std::string_view kSetupExamples = R"(
# Inner products, for rows of three values from -10 to 10 in steps of 0.1.
latcrypt setup ipfe --length 3 --max-x 10 --step-x 0.1 --max-y 100 -o lab
)";

constexpr std::string_view kKeygenExamples = R"(
# Inner products: the key reveals each row's sum.
latcrypt setup ipfe --length 3 --max-x 100 --max-y 1 -o ledger
echo 1,1,1 | latcrypt keygen -k ledger.key --vectors - -o ledger-sum.key
)";

constexpr std::string_view kEncryptExamples = R"(
# Inner products: the input is a table of numbers.
latcrypt setup ipfe --length 3 --max-x 100 --max-y 10 -o survey
printf 'age,rooms,cars\n41,3,1\n29,2,0\n' | latcrypt encrypt -p survey.pub -o survey.lc
)";

constexpr std::string_view kDecryptExamples = R"(
# Inner products: prints a line for each row, and a column for each vector.
latcrypt setup ipfe --length 3 --max-x 100 --max-y 10 -o shop
echo 2,-1,5 | latcrypt keygen -k shop.key --vectors - -o shop-score.key
printf '41,3,1\n29,2,0\n' | latcrypt encrypt -p shop.pub | latcrypt decrypt -k shop-score.key
)";

ipfe::TableOptions table_options(const Arguments& args) {
  ipfe::TableOptions options{.header = args.has(kHeader)};
  if (!args.has(kFormat)) return options;
  const std::string& name = args.value(kFormat);
  if (name != "csv" && name != "libsvm") args.misused("--format is csv or libsvm, not '" + name + "'");
  options.format = name == "csv" ? ipfe::Format::csv : ipfe::Format::libsvm;
  return options;
}

ipfe::LabelColumn label_column(const Arguments& args) { return args.number(kLabelColumn, 0, UINT32_MAX); }

KeyPair setup(Session& session) try {
  const Arguments& args = session.args();
  const std::size_t length = args.number(kLength, 1, UINT32_MAX).value_or(0);
  if (args.has(kModel)) {
    args.at_most_one({kModel, kMaxY});
    args.at_most_one({kModel, kStepY});
    return ipfe::setup(session.context(), ipfe::Model::load(session.open(kModel)),
                       {length, {args.value_or(kMaxX, ""), args.value_or(kStepX, "")}});
  }
  if (length == 0) args.misused("setup ipfe needs --length, --max-x and --max-y, or else --model");
  return ipfe::setup(session.context(), {length,
                                         {args.value(kMaxX), args.value_or(kStepX, "")},
                                         {args.value(kMaxY), args.value_or(kStepY, "")}});
} catch (const Error& error) {
  throw with_range_flags(error);
}

void report(const ipfe::Disclosure& facts) {
  std::ostringstream line;
  line.precision(2);
  line << "the key reveals rank " << facts.rank << " of " << facts.length;
  if (facts.norm) line << ", and each row's norm";
  if (facts.score_error) line << "; its rounding moves a decision value by at most " << *facts.score_error;
  console::notice(line.str());
  if (facts.rank == facts.length) {
    console::warning("that is the full rank, so its holder can work out every row");
  } else if (2 * facts.rank > facts.length) {
    console::warning("that rank is more than half the length, so its holder can work out much of each row");
  }
}

SecretKey keygen(Session& session, const SecretKey& master) {
  const Arguments& args = session.args();
  const bool for_model = args.exactly_one({kVectors, kModel}) == kModel;
  args.at_most_one({kModel, kFormat});
  args.at_most_one({kModel, kHeader});
  args.at_most_one({kModel, kLabelColumn});
  if (!for_model) session.insist_on_warnings();
  SecretKey key = for_model ? ipfe::keygen(session.context(), master, ipfe::Model::load(session.open(kModel)))
                            : ipfe::keygen(session.context(), master, session.open(kVectors),
                                           table_options(args), label_column(args));
  if (args.has(kQuiet)) console::set_verbosity(console::Verbosity::quiet);
  report(ipfe::disclosure(key));
  return key;
}

Encryptor encryptor(Session& session, const PublicKey& key, const EncryptSettings& /*settings*/) {
  const EncryptOptions options{.armor = session.args().has(kArmor),
                               .compress = session.args().has(kCompress)};
  if (session.args().has(kSignWith))
    refuse("a ciphertext of ipfe cannot be signed inside; 'latcrypt sign' makes a detached signature");
  session.insist_on_warnings();
  return [key, options, table = table_options(session.args()), label = label_column(session.args())](
             Context& context, Source& in, Sink& out) {
    ipfe::encrypt(context, key, in, out, table, options, label);
  };
}

}  // namespace

Scheme ipfe_scheme() {
  return {.name = "ipfe",
          .summary = "Inner products: a key reveals chosen sums of each row, or a model's predictions",
          .setup = {{kLength, kMaxX, kMaxY, kStepX, kStepY, kModel}, kSetupExamples, setup},
          .keygen = {{kVectors, kModel, kFormat, kHeader, kLabelColumn}, kKeygenExamples, keygen},
          .encrypt = {{kFormat, kHeader, kLabelColumn}, kEncryptExamples, encryptor},
          .decrypt = {{}, kDecryptExamples, plain_decryptor}};
}

}  // namespace latcrypt::cli
