#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>
#include <utility>

#include "fixtures.hpp"
#include "policy/date.hpp"
#include "policy/record_table.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;
using Catch::Contains;

namespace {

/// Gives one byte at a time, as a slow pipe may.
class Trickle final : public Source {
 public:
  explicit Trickle(std::string text) : text_(std::move(text)) {}

  std::size_t read(ByteSpan buffer) override {
    if (given_ == text_.size()) return 0;
    buffer[0] = static_cast<std::uint8_t>(text_[given_++]);
    return 1;
  }
  [[nodiscard]] std::size_t given() const { return given_; }

 private:
  std::string text_;
  std::size_t given_ = 0;
};

std::string data_file(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(LATCRYPT_SOURCE_DIR "/tests/data/" + name).rdbuf();
  return text.str();
}

std::vector<table::Row> rows_of(const std::string& text, char separator = ',') {
  Trickle source(text);
  table::CsvReader reader(source);
  reader.set_separator(separator);
  std::vector<table::Row> rows;
  for (table::Row row; reader.next(row);) rows.push_back(row);
  return rows;
}

std::vector<WireValues> records_of(const Schema& schema, const std::string& text) {
  Trickle source(text);
  RecordTable records(schema, source);
  std::vector<WireValues> values;
  for (table::Row row; records.next(row);) values.push_back(records.values(row));
  return values;
}

/// The value that one cell is read as, or the refusal.
std::string read_as(const Schema& schema, const std::string& cell, const std::string& separator = ",") {
  std::string value;
  const std::string message = refusal([&] {
    const auto records = records_of(schema, "id" + separator + "x\n1" + separator + "\"" + cell + "\"\n");
    value = name_attributes(schema, records.at(0)).at(0).values.at(0);
  });
  return value.empty() ? message : value;
}

Schema documents() {
  return schema_of(R"(
    {"name": "restricted", "type": "bool"},
    {"name": "tags", "type": "set", "values": ["hr", "legal"]},
    {"name": "size", "type": "number", "min": 0, "max": 9, "step": 0.5, "default": 1})");
}

}  // namespace

TEST_CASE("each stated policy admits exactly the stated rows") {
  for (const auto& [folder, file] :
       Cases{{"weather/", "seattle-weather.csv"}, {"airports/", "airports.csv"}}) {
    const Schema schema = Schema::parse(data_file(folder + "schema.json"));
    const std::vector<WireValues> records = records_of(schema, data_file(folder + file));
    const std::vector<table::Row> stated = rows_of(data_file(folder + "policies.tsv"), '\t');
    REQUIRE(stated.size() > 6);
    for (const table::Row& line : std::span(stated).subspan(1)) {
      INFO(line.text);
      const Diagram diagram = Policy::compile(schema, line.fields.at(0)).diagram;
      std::vector<std::size_t> admitted;
      for (std::size_t i = 0; i < records.size(); ++i) {
        if (diagram.walk(records[i]).accepted) admitted.push_back(i + 1);
      }
      CHECK(std::to_string(admitted.size()) == line.fields.at(1));
      CHECK(std::to_string(admitted.at(0)) == line.fields.at(2));
    }
  }
}

TEST_CASE("a row has its fields, its line and its text as it stands") {
  const auto rows = rows_of("\xEF\xBB\xBF\"a\", b\r\n\r\n,\n\"x,\r\n\"\"y\"\"\" , 5\" \rlast,");
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].fields == Texts{"a", "b"});
  CHECK(rows[0].text == "\"a\", b");
  CHECK(rows[1].fields == Texts{"x,\r\n\"y\"", "5\""});
  CHECK(rows[1].text == "\"x,\r\n\"\"y\"\"\" , 5\" ");
  CHECK(rows[1].line == 4);
  CHECK(rows[2].fields == Texts{"last", ""});
  CHECK(rows[2].line == 6);

  CHECK(rows_of("1,5;2,5", ';')[0].fields == Texts{"1,5", "2,5"});
  CHECK(rows_of("a\t\tb;c", '\t')[0].fields == Texts{"a", "", "b;c"});
  CHECK(rows_of("\"a;b\",c\nd;e,f")[1].fields == Texts{"d;e", "f"});
}

TEST_CASE("a broken table is refused with its line") {
  CHECK_THAT(refusal([] { rows_of("a,b\n1,\"2\n3,4\n"); }), Contains("line 2: a quote is never closed"));
  CHECK_THAT(refusal([] { rows_of("a,b\n1,\"2\"3\n"); }), Contains("line 2: text follows a closing quote"));
  CHECK_THAT(refusal([] { rows_of({"\xFF\xFEx\0", 4}); }), Contains("not plain UTF-8 text"));
  CHECK_THAT(refusal([] { rows_of(std::string(table::kMaxRowBytes + 1, 'x')); }), Contains("over 16 MiB"));
}

TEST_CASE("a row arrives without waiting for the next") {
  const Schema schema = documents();
  const std::string first = "restricted,tags\r\nyes,hr\r";
  Trickle source(first + "\nno,legal\r\n");
  RecordTable records(schema, source);
  table::Row row;
  REQUIRE(records.next(row));
  CHECK(source.given() == first.size());
  CHECK(records.header().text == "restricted,tags");
}

TEST_CASE("what is valid but may be a mistake is told once, with its line") {
  const Schema schema = schema_of(R"({"name": "secret", "type": "bool"},
    {"name": "pay", "type": "number", "min": 0, "max": 200000, "step": 1000, "round": "down", "default": 0})");
  const auto warnings = [&](const std::string& text) {
    Trickle source(text);
    Texts told;
    RecordTable records(schema, source, [&](const std::string& warning) { told.push_back(warning); });
    for (table::Row row; records.next(row);) static_cast<void>(records.values(row));
    return told;
  };
  for (const auto& [text, warning] : Cases{
           {"secret\n", "line 1: the header has no column for 'pay', so every row takes the default"},
           {"secret\tpay\nno\t950.000\nno\t95.000\nno\t120.000\n",
            "line 3: the point of '95.000' is read as a decimal point; if it groups thousands, write 95000"},
           {"pay,secret,note\n1,no,\n1,,yes,\n1,,yes,\n", "line 3: this row and the first differ in length"},
           {"pay,secret,note\n1,,yes,\n1,no,\n", "line 3: this row and the first differ in length"},
           {"pay,secret,note\n1,no,\"Hi\r\none, two, three\"\n", "line 2: a quoted cell takes in lines"},
           {"name,secret,pay\nana,no,1\nTOTAL:,,1\nSum,,1\n", "line 3: this looks like a row of totals"}}) {
    const Texts told = warnings(text);
    REQUIRE(told.size() == 1);
    CHECK_THAT(told[0], Contains(warning));
  }
  for (const char* text : {"pay,secret\n1,no,\n2,no,\n",
                           "pay,secret,note\n1,no\n95.50,no,total\n0.500,no,\"Dear Bo,\nhello, you\""})
    CHECK(warnings(text).empty());
}

TEST_CASE("typed numbers that may have grouped thousands are warned of") {
  const Schema schema = schema_of(R"({"name": "pay", "type": "number", "min": 0, "max": 200000},
    {"name": "rate", "type": "number", "min": 0, "max": 9000, "step": 0.001, "default": 0})");
  for (const char* text :
       {"pay > 50.000", "pay in (1,000)", "rate not in (1,500, 2,500)", "pay between 1 and 2.500"})
    CHECK(Policy::compile(schema, text).warnings.size() == 1);
  for (const char* text : {"pay > 50.0", "pay > 500.000", "rate > 1.500", "pay in (100,200,300)",
                           "pay in (001,002)", "pay in (1, 500)"})
    CHECK(Policy::compile(schema, text).warnings.empty());
  Texts told;
  encode_attributes(schema, Texts{"rate=1.000", "Pay = 95.000"},
                    [&](const std::string& each) { told.push_back(each); });
  REQUIRE(told.size() == 1);
  CHECK_THAT(told[0], Contains("pay: ") && Contains("write 95000"));
}

TEST_CASE("a table gives the same records however it was saved") {
  const Schema schema = documents();
  const std::vector<WireValues> expected{
      encode_attributes(schema, Texts{"restricted", "tags=hr", "tags=legal", "size=2.5"}),
      encode_attributes(schema, Texts{})};
  for (const char* text :
       {"id,restricted,tags,size\n1,true,hr;legal,2.5\n2,,,\n",
        "\xEF\xBB\xBF\r\n Size ,TAGS,Restricted\r\n2.50,Legal; HR,TRUE\r\n,,\r\n1,,FALSE",
        "Files, by tags\ntags\n\nrestricted;tags;size\nyes;\"hr;legal\";2,5\nno;;1\n",
        "Report |\"draft\nrestricted,tags,size\nyes,hr;legal,2.5\nno,,\n",
        "Files | tags\nrestricted|tags|size\nyes|hr;legal|2,5\n||\nno||\n",
        "restricted | tags | size\nyes | \"hr;legal\" | 2.5\nno | | 1\n",
        "Our files\nrestricted tags  size\nyes hr;legal 2.5\nno ; 1\n",
        "title\trestricted\ttags\tsize\n\"Spring\" offer\tyes\thr;legal\t2.5\n\"a\"b\"\tno\t\t\n",
        "sep=\t\nrestricted\ttags\tsize\tnote\n1\thr;legal\t25e-1\ta,b\t\n0\t\t1\n"}) {
    INFO(text);
    CHECK(records_of(schema, text) == expected);
  }
}

TEST_CASE("a title with a bar is no header, though it names the only attribute") {
  const Schema schema = schema_of(R"({"name": "snow", "type": "bool"})");
  const std::vector<WireValues> expected{encode_attributes(schema, Texts{"snow"})};
  for (const char* text : {"Snow | Seattle\nid,snow\n7,yes\n", "Report|snow\na|b,snow\n7,yes\n",
                           "snow,a|snow|b\nyes,1|2|3\n", "id|snow\n7|yes\n", "id | snow\n7 | yes\n"}) {
    INFO(text);
    CHECK(records_of(schema, text) == expected);
  }
}

TEST_CASE("a table that does not fit the schema is refused with the place and the cause") {
  const Schema schema = documents();
  for (const auto& [text, message] :
       Cases{{"\n", "the table is empty"},
             {"Title\nrestrcted,tags\n1,hr\n",
              "line 2: the header has no column for the attribute 'restricted'; did you mean 'restrcted'?"},
             {"restricted,tags,Si_ze\n", "no column for the attribute 'size'; did you mean 'Si_ze'?"},
             {"restricted,tags,si\u00A0ze\n", "did you mean 'si<no-break space>ze'?"},
             {"restricted|size\n", "no column for the attribute 'tags'"},
             {"restricted,tags\n1,a\xE2\x80\xAE\n",
              R"('a\xe2\x80\xae')"},  // NOLINT(misc-misleading-bidirectional)
             {"restricted,tags,Tags\n", "two columns are named 'tags'"},
             {"restricted,tags\n1,hr\n1,lega\n",
              "line 3, column 2: tags has no value 'lega'; did you mean 'legal'?"},
             {"restricted,tags,size\n1,hr,2,5\n", "line 2: the row ends at column 4 and the header at 3"},
             {"tags,restricted\nhr\n", "needs a cell for restricted"}}) {
    CHECK_THAT(refusal([&, &given = text] { records_of(schema, given); }), Contains(message));
  }
}

TEST_CASE("stray quotes do not give one row the attributes of another") {
  const Schema schema = schema_of(R"({"name": "dept", "type": "enum", "values": ["hr", "legal"]})");
  for (const char* text :
       {"id,site,dept\n2,\",hr\n3,\",legal\n", "id\tsite\tdept\r\n2\t\"\thr\r\n\r\n3\t\"\tlegal\r\n",
        "id,site,dept\n\"2,b\",\"x,hrr\n3,y\",legal\n", "dept,site,note\nlegal,x,\"\nnonsense\nhr,y\"\n",
        "dept,\"site\nhr,x\"\nlegal,y\n"}) {
    INFO(text);
    CHECK_THAT(refusal([&] { records_of(schema, text); }), Contains("lines that each read as a row"));
  }
  for (const char* text :
       {"dept,address\nhr,\"1 Main St\nSalem, OR\"\n", "note,dept\n\"Dear Bo\nhello\",hr\n"})
    CHECK(records_of(schema, text).size() == 1);
}

TEST_CASE("a default does not stand in for a column whose name is in another encoding") {
  const Schema schema = schema_of(
      R"({"name": "dept", "type": "bool"}, {"name": "gesch\u00fctzt", "type": "bool", "default": false})");
  for (const auto& [text, message] : Cases{{"dept;gesch\xFCtzt\n1;1\n", "save it as UTF-8"},
                                           {"d\xE9pt\n1\n", "save it as UTF-8"},
                                           {"dept;gesch\u00C3\u00BCtzt\n1;1\n", "did you mean"},
                                           {"dept;gesch?tzt\n1;1\n", "did you mean"},
                                           {"dept;GESCH\u00DCTZT\n1;1\n", "did you mean"}}) {
    CHECK_THAT(refusal([&, &given = text] { records_of(schema, given); }), Contains(message));
  }
  CHECK(records_of(schema, "dept;gesch\u00FCtzt;Gr\xFCn\n1;1;x\n").size() == 1);
}

TEST_CASE("a table's limits hold as stated, and are named") {
  const Schema schema = schema_of(R"({"name": "snow", "type": "bool"})");
  const std::string titles = join(Texts(table::kMaxTitleRows, "Title\n"), "");
  CHECK(records_of(schema, titles + "snow\nyes\n").size() == 1);
  CHECK_THAT(refusal([&] { records_of(schema, titles + "Title\nsnow\nyes\n"); }),
             Contains("limit is 20 title rows"));
  const std::string widest = "snow" + std::string(table::kMaxColumns - 1, ',');
  CHECK(table::split(widest, ','));
  CHECK_THAT(refusal([&] { records_of(schema, widest + ",\n"); }), Contains("limit of 1048576 cells"));
}

TEST_CASE("a time of day is refused where a date would not keep it") {
  const std::string day = R"({"name": "day", "type": "date", "round": "down", "min": "2026-01-01", "max": )";
  const Schema schema = schema_of(day + R"("2026-12-31T23:59:59"})");
  for (const char* text : {"day <= 2026-12-26T10:15", "day >= 2026-12-26T10:15", "day = 2026-12-26T00:00",
                           "day <= 2026-12-26T00:00", "day not in (\"26 Dec 2026 1:00 pm\")"}) {
    CHECK_THAT(refusal([&] { Policy::compile(schema, text); }), Contains("day has no hours"));
  }
  CHECK(holds(schema, "day < 2026-12-26T00:00Z", {"day=2026-12-25 23:59"}));
  CHECK_THAT(refusal([&] { schema_of(day + R"("2026-12-31T10:15"})"); }), Contains("no hours"));
}

TEST_CASE("a moment is read with its time and zone") {
  using namespace std::chrono_literals;
  const std::chrono::sys_days day = 2024y / 5 / 1;
  CHECK(read_moment("2024/5/1") == day);
  CHECK(read_moment("2024-05-01+02:00") == day - 2h);
  CHECK(read_moment("2024-05-01T12:5:07.25 -0130") == day + 13h + 35min + 7250ms);
  for (const char* text : {"2024-05-01T 9:00", "2024-05-0109:00", "2024- 5- 1  9: 0: 0", "2024/05/01 9:00Z"})
    CHECK(read_moment(text) == day + 9h);
  CHECK(read_moment("2024-05-01.5") == day + 500ms);
  CHECK(read_moment("May 1, 2024 12:30 pm UTC") == day + 12h + 30min);
  for (const char* text : {"2024", "2024-05", "2024-05-01 10:75", "2024-05-01T10:00+", "2300-01-01"})
    CHECK_THROWS_AS(read_moment(text), Error);
}

TEST_CASE("an error about an attribute has it as its subject") {
  const Schema schema = documents();
  const auto subject = [](const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      return error.subject();
    }
    return std::string();
  };
  CHECK(subject([&] { encode_attributes(schema, Texts{"size=10"}); }) == "size");
  CHECK(subject([&] { Policy::compile(schema, "tags has lega"); }) == "tags");
  CHECK(subject([&] { records_of(schema, "restricted,tags\nmaybe,hr\n"); }) == "restricted");
  CHECK(subject([&] { schema_of(R"({"name": "x", "type": "enum", "values": []})"); }) == "x");
}

TEST_CASE("dates are read where they can mean only one day") {
  const Schema schema = schema_of(R"({"name":"x","type":"date","min":"2012-01-01","max":"2022-12-31"})");
  for (const char* cell : {"2012/01/31", "2012-1-31", "20120131", "31 Jan 2012", "31-JAN-2012", "31/01/2012",
                           "1/31/2012", "31.1.2012", "Tuesday, January 31st, 2012", "2012-01-31 00:00:00",
                           "2012-01-31T00:00:00.000Z", "1/31/2012 12:00:00 AM", "2012-01-31T00:00+01:00"}) {
    CHECK(read_as(schema, cell) == "2012-01-31");
  }
  CHECK(read_as(schema, "01.02.2012") == "2012-02-01");
  CHECK_THAT(read_as(schema, "01/02/2012"), Contains("ambiguous") && Contains("2012-02-01 or 2012-01-02"));
  CHECK_THAT(read_as(schema, "31/01/12"), Contains("year of four digits"));
  CHECK_THAT(read_as(schema, "2013-02-29"), Contains("not in the calendar"));
  CHECK_THAT(read_as(schema, "2012-01-31 12:00"), Contains("off the step"));
  CHECK_THAT(read_as(schema, "40939"), Contains("not a date") && Contains("serial number"));

  const Schema years =
      schema_of(R"({"name":"x","type":"date","min":2012,"max":2022,"step":"year","round":"down"})");
  CHECK(read_as(years, "2022-12-31 23:59") == "2022-01-01");
}

TEST_CASE("numbers are read where they can mean only one value") {
  const Schema wide = schema_of(R"({"name":"x","type":"number","min":-2e6,"max":2e6,"step":0.001})");
  for (const auto& [cell, value] : Cases{{"1.234", "1.234"},
                                         {"0,234", "0.234"},
                                         {"12,5", "12.5"},
                                         {"1,234.5", "1234.5"},
                                         {"1.234,5", "1234.5"},
                                         {"1,234,567", "1234567"},
                                         {"1 234", "1234"},
                                         {"\u22121,234E+2", "-123.4"},
                                         {"(1.5)", "-1.5"}}) {
    CHECK(read_as(wide, cell) == value);
  }
  CHECK_THAT(read_as(wide, "1,234"), Contains("line 2, column 2: x: '1,234' is ambiguous"));
  CHECK_THAT(read_as(wide, "1.234", ";"), Contains("ambiguous"));
  CHECK_THAT(read_as(wide, "1,2,3"), Contains("not a number"));

  CHECK_THAT(refusal([&] { records_of(wide, "id\tx\n1\t2.000\n2\t12,5\n"); }),
             Contains("line 3") && Contains("'2.000' before it"));
  CHECK_THAT(refusal([&] { records_of(wide, "id\tx\n1\t12,5\n2\t2.000\n"); }),
             Contains("'2.000' is ambiguous"));

  const Schema narrow = schema_of(R"({"name":"x","type":"number","min":0,"max":9,"step":0.001})");
  CHECK(read_as(narrow, "1,234", ";") == "1.234");
  CHECK(records_of(narrow, "id\tx\n1\t1.250\n2\t1,25\n3\t1.250\n") ==
        records_of(narrow, "x\n1.25\n1.25\n1.25\n"));
}

TEST_CASE("what editors and other languages put into a policy or a schema is named") {
  const Schema schema = documents();
  for (const auto& [text, message] :
       Cases{{"tags has \u201Chr\u201D", "column 10: tags has no value '\u201Chr\u201D'"},
             {"tags has \u201Chr\u201D", "straight double quotes"},
             {"tags has 'hr'", "straight double quotes"},
             {"size \u2265 2", "write '>=' for '\u2265'"},
             {"size > \u22121", "write '-' for"},
             {"# Ana\nrestricted", "no comments"},
             {"restricted // Ana", "no comments"}}) {
    CHECK_THAT(refusal([&, &given = text] { Policy::compile(schema, given); }), Contains(message));
  }
  for (const auto& [text, message] :
       Cases{{"{\u201Cattributes\u201D: []}", "straight double quotes"},
             {"{\"attributes\": [{},\r\n]}", "line 2, column 1: this is not valid JSON: take out the comma"},
             {"// ours\n{}", "cannot have comments"},
             {"\r\n", "it is empty"}}) {
    CHECK_THAT(refusal([&given = text] { Schema::parse(given); }), Contains(message));
  }
}
