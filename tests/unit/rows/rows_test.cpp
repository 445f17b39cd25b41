#include <catch2/catch.hpp>

#include "latcrypt/reason.hpp"
#include "rows/reader.hpp"
#include "support/files.hpp"

namespace latcrypt::rows {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using test::complaint_of;

template <class Action>
Reason reason_of(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return error.reason();
  }
  return Reason::other;
}

struct Table {
  Columns columns{3};
  std::optional<Syntax> syntax{};
  bool header = false;
  std::optional<std::size_t> label{};

  // Each row's entries in steps of 0.5, and its norm; then any warnings.
  [[nodiscard]] std::string read(std::string_view text) const {
    MemorySource source(bytes_of(text));
    Reader reader(source, Grid("x", "5000", "0.5"), columns, syntax, header, label);
    std::string found;
    for (Row row; reader.next(row);) {
      for (const std::int64_t entry : row.entries) found += std::to_string(entry) + " ";
      found += "(" + Decimal{row.norm}.text() + ") ";
    }
    for (const Error& warning : reader.warnings()) found += warning.what();
    if (reader.unexplained_width() != 0) found += "wide";
    return found;
  }
  [[nodiscard]] Reason reason(std::string_view text) const {
    return reason_of([&] { return read(text); });
  }
  [[nodiscard]] std::string complaint(std::string_view text) const {
    return complaint_of([&] { return read(text); });
  }
};

}  // namespace

TEST_CASE("values are rounded exactly, with ties to even") {
  const Grid grid("x", "10", "0.1");
  const std::initializer_list<std::pair<const char*, int>> cases = {
      {"0.05", 0},      {"0.15", 2},
      {"0.25", 2},      {"0.35", 4},
      {"-0.25", -2},    {"-0.35", -4},
      {"10", 100},      {"-1e1", -100},
      {"+.5", 5},       {"7.", 70},
      {"-0", 0},        {"1e-999999999999", 0},
      {"0e999", 0},     {"25E-2", 2},
      {"0009.96", 100}, {"0.2500000000000000000000000000000000000000000000001", 3}};
  for (const auto& [text, steps] : cases) {
    CAPTURE(text);
    CHECK(grid.steps(text) == steps);
  }
  CHECK(Grid("x", "100", "25").steps("37.5") == 2);
  CHECK(Grid("x", "1", "0.3").bound() == 3);
  CHECK(Grid("x", "1.1", "0.3").bound() == 4);
  CHECK(Grid("x", "200", "").steps("1.50e2") == 150);
}

TEST_CASE("what is not a value within the bound is refused") {
  const Grid grid("x", "10", "0.1");
  for (const char* text : {"10.01", "-10.0000000000000000000000000000000000000000000001", "1e999999999999",
                           "340282366920938463463374607431768211457", "18446744073709551617"})
    CHECK_THAT(complaint_of([&] { return grid.steps(text); }), Contains("past the bound 10"));
  for (const char* text : {"nan", "inf", "0x1", "1e", ".", "-", "--1", "1 2", "1.2.3", "e5"})
    CHECK_THAT(complaint_of([&] { return grid.steps(text); }), Contains("not a number"));
  for (const char* text : {"0.5", "1.000000000000000000001", "1e-50"})
    CHECK(reason_of([&] { return Grid("y", "5", "").steps(text); }) == Reason::y_not_whole);
  const std::initializer_list<std::pair<const char*, const char*>> grids = {
      {"0", ""},  {"-1", ""}, {"a", ""},         {"1.5", ""},
      {"1", "0"}, {"1", "2"}, {"1e30", "1e-30"}, {"1", "0.1234567891"}};
  for (const auto& bad : grids)
    CHECK_THAT(complaint_of([&] { Grid("x", bad.first, bad.second); }), StartsWith("x."));
}

TEST_CASE("products print as exact decimals") {
  CHECK(Decimal{25, -4}.times(-2) == "-0.005");
  CHECK(Decimal{5, -1}.times(20) == "10");
  CHECK(Decimal{3, 2}.times(0) == "0");
  CHECK(Decimal{3, 2}.times(4) == "1200");
  CHECK(Decimal{1'000'000'001, -9}.times(2'000'000'000'000'000'001) == "2000000002000000001.000000001");
}

TEST_CASE("a table reads the same however it was saved") {
  const std::string text = GENERATE(
      as<std::string>(), "1,-2.5,0\n0,0,0\n", "Na,Mg,Al\n1,-2.5,0\n0,0,0",
      "\xEF\xBB\xBF\r\n1, -2.5, 0\r\n,,\r\n0,0,0\r\n\r\n", "Sales, by day\n\n\"x:1\";b;c\n1;-2,5;0\n0;0;0\n",
      "1\t-2,5\t0\t\n0\t0\t0\t\n", "\"1\",\"-2.5\",\"0\",,\n0,0,0,,\n", "1.0e+00 -2.5e+00 0.0e+00\n0 0 0\n",
      "+1 1:1 2:-2.5\n-1\n", "# made by hand\n7\t1:1  2:-2.5 3:0 # first\r\n\n0.5 \r\n", "1:1 2:-2.5\n3:0\n",
      "Sales | 2012 | 03\na,b,c\n1,-2.5,0\n0,0,0\n", "Run 1|2|3\np|0|1,p|0|2,p|1|1\n1,-2.5,0\n0,0,0\n",
      "Sales\na|b|c\n1|-2.5|0\n||\n0|0|0\n", "1 | -2.5 | 0\r\n0 | 0 | 0", "1 1:1 2:-2.5 # a|\"b\n1\n",
      "1\u00A0,-2.5\u00A0,0\u00A0\n0,0,0\n");
  CAPTURE(text);
  const std::string found = Table().read(text);
  const bool has_empty_row = text.find("\n,,") != std::string::npos || text.find("\n||") != std::string::npos;
  CHECK((has_empty_row ? found.substr(0, found.find("line ")) : found) == "2 -5 0 (29) 0 0 0 (0) ");
}

TEST_CASE("the first rows decide the syntax, unless it is given") {
  CHECK(Table().read("+1\n-1\n1 3:1\n") == "0 0 0 (0) 0 0 0 (0) 0 0 2 (4) ");
  CHECK(Table{{1}}.read("x\n3\n-4\n") == "6 (36) -8 (64) ");
  CHECK(Table{{1}, Syntax::libsvm}.read("3\n") == "0 (0) ");
  CHECK(Table{{2, 1, true}}.read("+1\n") == "0 0 (0) ");
  CHECK(Table().reason("+1\n") == Reason::lone_label);
  CHECK(Table{.header = true}.read("Title\n0,1,2\n1,1,1\n") == "2 2 2 (12) ");
  CHECK(Table{.header = true}.read("a,b,c\n1,1,1\n") == "2 2 2 (12) ");
  CHECK(Table().read("").empty());
  CHECK(Table().read("a,b,c\n").empty());
}

TEST_CASE("features that a model never saw count in the norm alone") {
  const Table open{{2, 1, true}};
  CHECK(open.read("1 2:1 2000000000:1\n") == "0 2 (8) ");
  CHECK_THAT(open.read("1 0:1 2:1\n"), StartsWith("0 2 (8) row 1 has an index 0"));
  CHECK(open.read("1,2,3\n") == "2 4 (56) wide");
  CHECK(Table{{2, 0, true}}.read("1 0:1 2:1\n") == "2 0 (8) ");
  CHECK_THAT(open.complaint("1,2,3\n1,2\n"), Contains("row 2, column 3"));
}

TEST_CASE("a column of labels is left out when a flag or the header names it") {
  const Columns model{2, 1, true};
  CHECK(Table{.columns = model, .label = 1}.read("cat,1,2\n") == "2 4 (20) ");
  CHECK(Table{.columns = model, .label = 3}.read("1,2,7\n") == "2 4 (20) ");
  CHECK(Table{.columns = model, .label = 0}.read("id,a,b\n1,2,3\n") == "2 4 (56) ");
  CHECK(Table{.label = 2}.read("1,Ana,2,3\n") == "2 4 6 (56) ");
  CHECK_THAT(Table{model}.read("Label,a,b\n7,1,2\n"), StartsWith("2 4 (20) column 1, 'Label', is left out"));
  CHECK_THAT(Table{model}.read(",a,b,target\n0,1,2,7\n"), StartsWith("2 4 (20) column 1, '', and 1 more"));
  CHECK(Table{model}.reason("cat,1,2\n") == Reason::text_in_first_column);
  CHECK(Table{.columns = model, .label = 0}.read("id,a\n1,2\n") == "2 4 (20) ");
  CHECK(Table{model}.read("class,a,b\n1,2,3\n") == "2 4 (56) wide");
  CHECK_THAT((Table{.columns = model, .label = 1}.complaint("1,2\n")), Contains("length 2, not 3"));
  CHECK_THAT((Table{.columns = model, .label = 4}.complaint("1,2,3\n")), Contains("past the last column, 3"));
  CHECK_THAT(Table{.label = 1}.complaint("1 1:1\n"), Contains("is for CSV"));
}

TEST_CASE("a header leaves columns out only at the ends, and where nothing else may be the label") {
  const Table model{{2, 1, true}};
  for (const char* header :
       {"a,index,class", "a,target,b", "index,a,b", "id,a,class", "id,a,label", "y,a,id"})
    CHECK(model.read(header + std::string("\n1,2,3\n")) == "2 4 (56) wide");
  CHECK(model.read("id,a,b,c\n1,2,3,0\n") == "2 4 (56) wide");
  CHECK_THAT(model.read("label,a\n1,2\n"), StartsWith("2 4 (20) column 1, 'label', is read as a feature"));
  CHECK_THAT(model.read("a,Outcome\n1,2\n"), Contains("column 2, 'Outcome', is read as a feature"));
  CHECK(model.read("x,y\n1,2\n") == "2 4 (20) ");
}

TEST_CASE("a row of totals, and a point that may group thousands, are warned of") {
  CHECK_THAT(Table{.label = 1}.read("ana,1,2,3\nTotal,1,2,3\n"),
             Contains("row 2: this looks like a row of totals"));
  MemorySource source(bytes_of("1\n2.000\n3.000\n"));
  Reader reader(source, Grid("x", "5000", ""), {1}, {}, false);
  for (Row row; reader.next(row);) continue;
  REQUIRE(reader.warnings().size() == 1);
  CHECK_THAT(reader.warnings()[0].what(),
             StartsWith("row 2: a point before three digits") && !Contains("2.000"));
}

TEST_CASE("labels may be empty, and pandas' row numbers are left out beside them") {
  const Columns model{2, 1, true};
  const Table last{.columns = model, .label = 3};
  CHECK(last.read("a,b,target\n1,2,\n1,2,7\n") == "2 4 (20) 2 4 (20) ");
  CHECK_THAT(last.complaint("1,2,7\n1,7\n"), Contains("length 2, not 3"));
  CHECK(last.read(",a,class\n1,2,7\n") == "2 4 (20) ");
  CHECK(Table{.columns = model, .label = 2}.read(",class,a,b\n9,7,1,2\n") == "2 4 (20) ");
  CHECK(Table{.columns = model, .label = 4}.read(",a,b,class\n9,1,2,\n") == "2 4 (20) ");
}

TEST_CASE("between bars a comma is a decimal mark, unless the bar is a label's") {
  const Table labelled{.columns = {1}, .label = 1};
  CHECK(labelled.read("name|score\nana|1,5\nbo|2,5\n") == "3 (9) 5 (25) ");
  CHECK(labelled.read("name|score\nana|1\nbo|2,5\n") == "2 (4) 5 (25) ");
  CHECK(labelled.read("a|b,score\nana|1,5\n") == "10 (100) ");
  CHECK(labelled.read("ana|1,5\n") == "10 (100) ");
  CHECK(Table().read("1,5|2|3\n") == "3 4 6 (61) ");
  CHECK(Table{.header = true}.read("a|b|c\n1,5|2|3\n") == "3 4 6 (61) ");
}

TEST_CASE("one column of decimal commas is refused with a way out that keeps the fractions") {
  CHECK_THAT(Table{{1}}.complaint("1,5\n2,5\n"), Contains("decimal mark"));
  CHECK(Table{{1}}.reason("1,5\n2,5\n") == Reason::other);
  CHECK(Table{{1}}.read("1,5;\n2,5;\n") == "3 (9) 5 (25) ");
}

TEST_CASE("no row is taken for a header, nor a header for a row, in silence") {
  CHECK(Table{{1}}.read("1'234\n5\n") == "2468 (6091024) 10 (100) ");
  CHECK_THAT(Table{{1}}.complaint("#DIV/0!\n5\n"), Contains("row 1, column 1"));
  CHECK_THAT(Table().read("0,1,2\n1,1,1\n"), Contains("was read as data"));
  CHECK(Table().read("\u04451,\u04452,\u04453\n1,1,1\n") == "2 2 2 (12) ");
  for (const std::string first :
       {"$1.50,-$2,\u20AC3", "10%,20%,30%", "1O,2O,3O", "0-17,18-64,65-", "\u20131,<0.5,###", "'1,'2,'3"}) {
    CHECK_THAT(Table().read(first + "\n1,1,1\n"), StartsWith("2 2 2 (12) ") && Contains("looks like a row"));
    CHECK(Table{.header = true}.read(first + "\n1,1,1\n") == "2 2 2 (12) ");
  }
}

TEST_CASE("a row of empty cells is named, since the results after it move up") {
  for (const char* text : {"a,b,c\n1,1,1\n,,\n1,1,1\n", "a,b,c\n1,1,1\n\"\",\"\",\"\"\n1,1,1\n",
                           "a|b|c\n1|1|1\n||\n1|1|1\n", "\na|b|c\n||\n1|1|1\n1|1|1\n"})
    CHECK_THAT(Table().read(text), StartsWith("2 2 2 (12) 2 2 2 (12) line 3: a row of empty cells"));
  CHECK_THAT(Table{{1}}.read("x\n1\n\n1\n"), Contains("line 3: a row of empty cells"));
  for (const char* text : {"Title,,\n,,\na,b,c\n1,1,1\n\n1,1,1\n,,\n", "1 1 1\n# note\n1 1 1\n"})
    CHECK(Table().read(text) == "2 2 2 (12) 2 2 2 (12) ");
}

TEST_CASE("query ids, quotes between tabs and titles with a year are no obstacle") {
  CHECK(Table().read("1 qid:1 1:5\n2 qid:1\n") == "10 0 0 (100) 0 0 0 (0) ");
  CHECK(Table{.label = 1}.read("\"Spring\" offer\t1\t1\t1\n") == "2 2 2 (12) ");
  CHECK_THAT(Table{{2}}.read("Report,2024\nx,y\n1,2\n"), StartsWith("2 4 (20) line 1 holds a number"));
}

TEST_CASE("the limits on titles and cells hold as stated, and are named") {
  std::string titles;
  for (std::size_t i = 0; i < table::kMaxTitleRows; ++i) titles += "Title\n";
  CHECK(Table().read(titles + "a,b,c\n1,1,1\n") == "2 2 2 (12) ");
  CHECK_THAT(Table().complaint(titles + "Title\na,b,c\n1,1,1\n"), Contains("limit is 20 title rows"));
  CHECK_THAT(Table().complaint("1,1,1" + std::string(table::kMaxColumns - 2, ',')),
             Contains("limit of 1048576 cells"));
}

TEST_CASE("a bad row is refused with its place") {
  const auto [text, complaint] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"1,2,3\n1,2,5001\n", "row 2, column 3: the value is past the bound 5000"},
      {"a,b,c\n1,nan,3\n", "row 1 (line 2), column 2: the value is not a number"},
      {"NaN,NaN,NaN\n1,2,3\n", "row 1, column 1"},
      {"x,2,3\n1,2,3\n", "row 1, column 1"},
      {"a,b,c\n1kg,2kg,3kg\n1,2,3\n", "row 1 (line 2), column 1"},
      {"1,,3\n", "row 1, column 2: the value is missing"},
      {"1,2\n", "row 1, column 3: the row has length 2, not 3"},
      {"1,2,3\n1,2,3,4\n", "row 2, column 4"},
      {"7,1,2,3\n", "length 4, not 3"},
      {"a,b,2012\n1,2,3\n", "row 1, column 1"},
      {"2.000\t1\t1\n1\t2,5\t1\n", "row 2, column 2: the value has a decimal comma"},
      {"1 1:1 # a, \"b\n1 2:1 # c\"\n", "line 1: a quote is not closed"},
      {"1;2;1,234\n", "ambiguous"},
      {"a|b|c\n1|x|3\n", "row 1 (line 2), column 2"},
      {"a|b|c\nd|e|f\n", "no row of numbers"},
      {"Dear reader\n", "no row of numbers"},
      {"1 1:1 4:1\n", "row 1, column 4: indices run from 1 to 3"},
      {"1 0:1\n", "row 1, column 0: indices run from 1 to 3"},
      {"1 2:1 2:1\n", "indices must rise"},
      {"1 1:1\n1 2:inf\n", "row 2, column 2"},
      {"1 1:1\n1,2,3\n", "row 2: entry 1 is not a feature"},
      {"1 1:1 99999999999:1\n", "is not a feature"},
  }));
  CHECK_THAT(Table().complaint(text), Contains(complaint));
}

}  // namespace latcrypt::rows
