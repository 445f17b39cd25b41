#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <map>
#include <random>

#include "fixtures.hpp"
#include "policy/cover.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;

// The model here has its own attributes, formulas and evaluation. It reaches the product only as text.
namespace {

/// Values are whole numbers: hundredths for a number, months for a date, an index for an enum, a mask for a
/// set.
struct Column {
  std::string name;
  Type type = Type::boolean;
  int min = 0;
  int step = 1;
  int count = 2;
  int spare = 0;

  [[nodiscard]] bool ordered() const { return type == Type::number || type == Type::date; }
  [[nodiscard]] int at(int index) const { return min + index * step; }

  [[nodiscard]] std::string spell(int value) const {
    if (type == Type::boolean) return value != 0 ? "true" : "false";
    if (type == Type::date)
      return std::to_string(2000 + value / 12) + "-" + std::to_string(1 + value % 12) + "-1";
    if (type != Type::number) return "a" + std::to_string(value);
    return (value < 0 ? "-" : "") + std::to_string(std::abs(value) / 100) + "." +
           std::to_string(100 + std::abs(value) % 100).substr(1);
  }

  [[nodiscard]] std::string json() const {
    std::string text = R"({"name":")" + name + R"(","type":")" + std::string(name_of(type)) + "\"";
    if (ordered()) {
      text += ",\"min\":" + in_quotes(spell(min)) + ",\"max\":" + in_quotes(spell(at(count - 1))) +
              ",\"step\":" + (type == Type::date ? "\"month\"" : spell(step));
    } else if (type != Type::boolean) {
      text += R"(,"values":[")" + join(numbered(static_cast<std::size_t>(count)), "\",\"") +
              R"("],"capacity":)" + std::to_string(count + spare);
    }
    return text + "}";
  }
};

using Sample = std::vector<int>;

struct Formula {
  std::string op;
  std::size_t column = 0;
  int first = 0;
  int second = 0;
  std::vector<Formula> operands;

  [[nodiscard]] bool holds(const Sample& record) const {
    const auto passing = std::ranges::count_if(operands, [&](const Formula& f) { return f.holds(record); });
    if (op == "not") return passing == 0;
    if (op == "and") return passing == std::ssize(operands);
    if (op == "or") return passing > 0;
    if (op == "of") return passing >= first;
    const int value = record[column];
    if (op == "has") return (value >> first & 1) != 0;
    if (op == "in") return value == first || value == second;
    if (op == "between") return first <= value && value <= second;
    if (op == "!=") return value != first;
    return op.find(value < first ? '<' : (value > first ? '>' : '=')) != std::string::npos;
  }
};

class Model {
 public:
  Model(unsigned seed, int columns, int most_steps) : random_(seed) {
    for (int i = 0; i < columns; ++i) columns_.push_back(column("c" + std::to_string(i), most_steps));
  }

  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  [[nodiscard]] Schema schema() const {
    Texts declarations;
    for (const Column& each : columns_) declarations.push_back(each.json());
    return schema_of(join(declarations, ","));
  }

  Formula formula(int depth) {
    if (depth == 0 || below(5) == 0) return comparison();
    Formula made;
    made.op = pick({"and", "or", "of", "not"});
    const int count = made.op == "not" ? 1 : 2 + below(3);
    made.first = 1 + below(count);
    for (int i = 0; i < count; ++i) made.operands.push_back(formula(depth - 1));
    return made;
  }

  /// With only the parentheses that precedence needs, where `context` is 0 under `or`, 1 under `and`, 2 under
  /// `not`.
  [[nodiscard]] std::string text(const Formula& f, int context = 0) const {
    if (f.operands.empty()) return comparison_text(f);
    if (f.op == "not") return "not " + text(f.operands[0], 2);
    const int own = f.op == "and" ? 1 : 0;
    Texts parts;
    for (const Formula& operand : f.operands) parts.push_back(text(operand, own));
    if (f.op == "of") return std::to_string(f.first) + " of (" + join(parts, ", ") + ")";
    const std::string joined = join(parts, " " + f.op + " ");
    return context > own ? "(" + joined + ")" : joined;
  }

  Sample record() {
    Sample made;
    for (const Column& c : columns_)
      made.push_back(c.type == Type::set ? below(1 << c.count) : c.at(below(c.count)));
    return made;
  }

  /// Also with the enum values that an extension may add.
  [[nodiscard]] std::vector<Sample> every_record() const {
    std::vector<Sample> records(1);
    for (const Column& c : columns_) {
      std::vector<Sample> longer;
      for (const Sample& start : records) {
        for (int i = 0; i < (c.type == Type::set ? 1 << c.count : c.count + c.spare); ++i) {
          longer.push_back(start);
          longer.back().push_back(c.at(i));
        }
      }
      records = std::move(longer);
    }
    return records;
  }

  [[nodiscard]] Texts assignments(const Sample& record) const {
    Texts texts;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& c = columns_[i];
      if (c.type != Type::set) texts.push_back(c.name + "=" + c.spell(record[i]));
      for (int member = 0; c.type == Type::set && member < c.count; ++member) {
        if ((record[i] >> member & 1) != 0) texts.push_back(c.name + "=" + c.spell(member));
      }
    }
    return texts;
  }

 private:
  std::string pick(const Texts& choices) { return choices[random_() % choices.size()]; }

  Column column(const std::string& name, int most_steps) {
    const auto type = static_cast<Type>(below(5));
    const int steps = 1 + below(1 + below(most_steps));
    if (type == Type::number) return {name, type, below(2000) - 1000, 1 + below(3), steps};
    if (type == Type::date) return {name, type, 12 + below(24), 1, steps};
    if (type == Type::boolean) return {name, type};
    return {name, type, 0, 1, 1 + steps % (type == Type::set ? 9 : 40), below(2) * below(6)};
  }

  Formula comparison() {
    Formula made;
    made.column = random_() % columns_.size();
    const Column& c = columns_[made.column];
    const auto constant = [&] {
      return c.ordered() ? c.min - 2 + below(c.count * c.step + 4) : below(c.count);
    };
    made.op =
        c.ordered() ? pick({"=", "!=", "<", "<=", ">", ">=", "in", "between"}) : pick({"=", "!=", "in"});
    if (c.type == Type::set) made.op = "has";
    made.first = constant();
    made.second = constant();
    return made;
  }

  [[nodiscard]] std::string comparison_text(const Formula& f) const {
    const Column& c = columns_[f.column];
    if (c.type == Type::boolean && f.op == "=" && f.first == 1) return c.name;
    if (f.op == "in") return c.name + " in (" + c.spell(f.first) + ", " + c.spell(f.second) + ")";
    return c.name + " " + f.op + " " + c.spell(f.first) +
           (f.op == "between" ? " and " + c.spell(f.second) : "");
  }

  std::mt19937 random_;
  std::vector<Column> columns_;
};

/// The same record with zero padding, and with each code above its top brought down to it.
WireValues tidied(const Schema& schema, const WireValues& wires) {
  WireValues tidy(wires.size());
  for (const Attribute& attribute : schema.attributes()) attribute.store(attribute.load(wires), tidy);
  return tidy;
}

}  // namespace

TEST_CASE("random policies agree with a direct evaluation") {
  std::array<int, 2> outcomes{};
  for (unsigned seed = 0; seed < 400; ++seed) {
    Model model(seed, 1 + static_cast<int>(seed % 7), seed % 2 == 0 ? 20 : 5000);
    const Schema schema = model.schema();
    const Formula formula = model.formula(3);
    INFO(schema.canonical() << '\n' << model.text(formula));
    const Tree tree = parse(schema, model.text(formula));
    const Diagram diagram = sole_diagram(compile(schema, tree));
    REQUIRE(Diagram::decode(diagram.encode(), schema.wires()) == diagram);
    REQUIRE(sole_diagram(compile(Schema::from_canonical(schema.canonical()), parse(schema, print(tree)))) ==
            diagram);

    for (int trial = 0; trial < 60; ++trial) {
      const Sample record = model.record();
      const bool accepted = diagram.walk(encode_attributes(schema, model.assignments(record))).accepted;
      REQUIRE(accepted == formula.holds(record));
      ++outcomes[accepted ? 1 : 0];

      WireValues any(schema.wires());
      for (std::uint8_t& value : any) value = static_cast<std::uint8_t>(model.below(kRadix));
      REQUIRE(diagram.walk(any).accepted == diagram.walk(tidied(schema, any)).accepted);
    }
  }
  CHECK(std::ranges::min(outcomes) > 6000);
}

TEST_CASE("two policies have equal diagrams exactly when they have equal truth tables") {
  int respelt = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Model model(seed, 3, 6);
    const Schema schema = model.schema();
    const std::vector<Sample> records = model.every_record();
    std::map<std::vector<bool>, Bytes> diagram_of;
    std::map<Bytes, std::vector<bool>> table_of;
    for (int trial = 0; trial < 60; ++trial) {
      const Formula formula = model.formula(2);
      INFO(schema.canonical() << '\n' << model.text(formula));
      std::vector<bool> table;
      table.reserve(records.size());
      for (const Sample& record : records) table.push_back(formula.holds(record));
      const Diagram diagram = sole_diagram(compile(schema, parse(schema, model.text(formula))));

      respelt += diagram_of.contains(table) && !diagram.nodes.empty() ? 1 : 0;
      REQUIRE(diagram_of.emplace(table, diagram.encode()).first->second == diagram.encode());
      REQUIRE(table_of.emplace(diagram.encode(), table).first->second == table);
      REQUIRE((diagram.root == kAccept) == (std::ranges::count(table, false) == 0));
    }
  }
  CHECK(respelt > 200);
}

TEST_CASE("a cover admits exactly the records that its policy does") {
  std::size_t most_clauses = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    Model model(seed, 4, 40);
    const Schema schema = model.schema();
    const Formula formula = model.formula(3);
    INFO(schema.canonical() << '\n' << model.text(formula));
    const std::vector<Clause> clauses =
        cover(schema, sole_diagram(compile(schema, parse(schema, model.text(formula))))).value();
    most_clauses = std::max(most_clauses, clauses.size());

    for (int trial = 0; trial < 100; ++trial) {
      const Sample record = model.record();
      const Bits bits = bits_of(schema, encode_attributes(schema, model.assignments(record)));
      REQUIRE(std::ranges::any_of(clauses, [&](const Clause& c) { return admits(c, bits); }) ==
              formula.holds(record));
    }
  }
  CHECK(most_clauses > 8);
}
