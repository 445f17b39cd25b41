#include "file/container.hpp"

#include <zstd.h>

#include <catch2/catch.hpp>

#include "file/header.hpp"
#include "file/secret_section.hpp"
#include "file/zstd.hpp"
#include "latcrypt/printable.hpp"
#include "support/files.hpp"

namespace latcrypt::file {
namespace {

using Catch::Contains;
using namespace latcrypt::test;

const std::string kTable(500, 't');

std::string container(const std::string& residues, bool armor = false) {
  return written_by([&](Sink& sink) {
    Writer writer(Value::object({{"kind", "sample"}, {"count", 7}}));
    writer.add_compressed("table", bytes_of(kTable));
    writer.add("residues", bytes_of(residues));
    Output out(sink, armor);
    writer.write(out);
    out.finish();
  });
}

std::string residues_from(Source& source, std::size_t size) {
  Input in(source);
  Reader reader(in);
  const Bytes table = reader.read_compressed("table", kTable.size());
  const Bytes residues = reader.read("residues", size);
  reader.finish();
  in.expect_end();
  REQUIRE(text_of(table) == kTable);
  return std::string(text_of(residues));
}

std::string residues_of(const std::string& file, std::size_t size) {
  MemorySource source(bytes_of(file));
  return residues_from(source, size);
}

std::optional<Cause> reading(const std::string& file, std::size_t size) {
  return failure_of([&] { residues_of(file, size); });
}

// As a slow pipe gives its bytes.
class Trickle final : public Source {
 public:
  explicit Trickle(const std::string& text) : all_(bytes_of(text)) {}
  std::size_t read(ByteSpan buffer) override { return all_.read(buffer.first(1)); }

 private:
  MemorySource all_;
};

std::string sound_line(std::uint64_t format, const std::string& rest) {
  const Digest checksum = Transcript("latcrypt header").add_number(format).add(rest).digest();
  return R"({"format":)" + std::to_string(format) + R"(,"checksum":")" + to_hex(checksum) + "\"," + rest +
         "\n";
}

Value header_of(const std::string& file) {
  MemorySource source(bytes_of(file));
  Input in(source);
  return read_header(in);
}

std::string with_field(const std::string& file, std::string_view name, const Value& value) {
  return header_line(header_of(file).set(name, value)) + file.substr(file.find('\n') + 1);
}

std::string sealed_key(std::string_view passphrase, unsigned work_factor = kMinWorkFactor) {
  return written_by([&](Sink& sink) {
    Writer writer(Value::object({{"kind", "key"}}));
    add_sealed_secret(writer, bytes_of("the secret"), bytes_of(passphrase), work_factor);
    writer.write(sink);
  });
}

std::string unsealed(const std::string& file, std::string_view passphrase) {
  MemorySource source(bytes_of(file));
  Input in(source);
  Reader reader(in);
  const auto ask = [&] { return SecretBytes(passphrase.begin(), passphrase.end()); };
  return std::string(text_of(unseal_secret(reader.header(), read_stored_secret(reader, 10), ask)));
}

}  // namespace

TEST_CASE("sections round-trip in both forms, at the edges of blocks and of base64 groups") {
  for (const std::size_t size : {0U, 1U, 2U, 3U, 47U, 48U, 131071U, 131072U, 131073U, 300000U}) {
    const std::string residues = random_text(size);
    for (const bool armor : {false, true}) CHECK((residues_of(container(residues, armor), size) == residues));
  }
}

TEST_CASE("a source may give one byte at a time") {
  for (const bool armor : {false, true}) {
    const std::string file = container(random_text(40000), armor);
    Trickle source(file);
    CHECK((residues_from(source, 40000) == random_text(40000)));
  }
}

TEST_CASE("zstd itself reads the sections") {
  const std::string residues = random_text(300000);
  const std::string file = container(residues);
  const std::string frames = file.substr(file.find('\n') + 1);
  std::string content(kTable.size() + residues.size(), '\0');
  CHECK(ZSTD_decompress(content.data(), content.size(), frames.data(), frames.size()) == content.size());
  CHECK((content == kTable + residues));
}

TEST_CASE("every changed bit, every cut and every added byte of a container is damage") {
  const std::string file = container(random_text(20));
  for (std::size_t at = 0; at < file.size(); ++at) {
    CAPTURE(at);
    for (unsigned bit = 0; bit < 8; ++bit)
      REQUIRE(reading(flipped(file, at, 1U << bit), 20) == Cause::damaged);
    REQUIRE(reading(file.substr(0, at), 20) == Cause::damaged);
    REQUIRE(reading(std::string(file).insert(at, " "), 20) == Cause::damaged);
  }
  CHECK(reading(file + '\0', 20) == Cause::damaged);
}

TEST_CASE("every changed or cut character of armor is damage") {
  for (const std::size_t size : {20U, 21U, 22U}) {
    const std::string file = container(random_text(size), true);
    for (std::size_t at = 0; at + 1 < file.size(); ++at) {
      CAPTURE(size, at);
      REQUIRE(reading(flipped(file, at), size) == Cause::damaged);
      REQUIRE(reading(file.substr(0, at), size) == Cause::damaged);
      if (file[at] != '=') REQUIRE(reading(std::string(file).replace(at, 1, "="), size) == Cause::damaged);
    }
    CHECK(reading(file + "more\n", size) == Cause::damaged);
  }
}

TEST_CASE("armor reads the same after an editor or a mail program") {
  const std::string residues = random_text(1000);
  const std::string file = container(residues, true);
  for (const std::string& saved :
       {replaced(file, "\n", "\r\n"), "\xEF\xBB\xBF" + file, "\xEF\xBB\xBF\r\n\n  " + file + "\n \r\n",
        replaced(file, "\n", " \n\n\t"), replaced(file, "\n", ""), file.substr(0, file.size() - 1)}) {
    CHECK(residues_of(saved, 1000) == residues);
  }
  CHECK_THAT(complaint_of([&] { residues_of("Dear Ana,\n" + file, 1000); }), Contains("does not start with"));
  CHECK_THAT(complaint_of([] { residues_of("\xFF\xFE-", 0); }), Contains("UTF-16"));
}

TEST_CASE("a stranger's file and a newer format are wrong requests, not damage") {
  CHECK(reading("date,weather\n2012-01-01,rain\n", 0) == Cause::request);
  CHECK(reading(R"({"attributes": []})", 0) == Cause::request);
  const std::string newer = sound_line(3, R"("kind":"sample"})");
  CHECK(reading(newer, 0) == Cause::request);
  CHECK_THAT(complaint_of([&] { header_of(newer); }), Contains("format 3") && Contains("newer"));
}

TEST_CASE("a header has one spelling, and a bounded length and depth") {
  CHECK(header_of(sound_line(1, R"("a":[1,-2,true,"x\"y"],"b":{}})"))["a"].items().size() == 4);
  const std::string deep = R"("a":)" + std::string(20000, '[') + std::string(20000, ']') + "}";
  const std::string wide = R"("a":")" + std::string(kMaxHeaderSize, 'x') + "\"}";
  for (const std::string& rest : std::vector<std::string>{
           R"("b":1,"a":1})", R"("a": 1})", R"("a":1,"a":1})", R"("a":1.0})", R"("a":null})",
           R"("a":"\u001b"})", R"("a":"\u0041"})", R"("a":9223372036854775808})", R"("a":1} )",
           R"("format":1})", R"("a":)", deep, wide}) {
    CHECK(failure_of([&] { header_of(sound_line(1, rest)); }) == Cause::damaged);
  }
}

TEST_CASE("a section's entry is checked before anything is allocated for it") {
  const std::string file = container(random_text(20));
  CHECK(reading(file, std::size_t{1} << 60U) == Cause::damaged);
  for (const char* field : {"size", "compressed", "note"}) {
    std::vector<Value> sections = header_of(file)["sections"].items();
    sections[0].set(field, std::uint64_t{1} << 60U);
    CHECK(reading(with_field(file, "sections", Value::list(sections)), 20) == Cause::damaged);
  }
  CHECK_FALSE(reading(with_field(file, "note", "an unknown field"), 20));

  Bytes room(100);
  CHECK(failure_of([&] { decompress(compress(Bytes(1 << 20)), room); }) == Cause::damaged);
}

TEST_CASE("a wrong passphrase is told from damage and from forgery") {
  const std::string file = sealed_key("right");
  CHECK(unsealed(file, "right") == "the secret");
  CHECK_THAT(file, !Contains("the secret"));
  CHECK(file != sealed_key("right"));
  CHECK(failure_of([&] { unsealed(file, "wrong"); }) == Cause::passphrase);
  CHECK(failure_of([&] { unsealed(file, ""); }) == Cause::passphrase);
  for (std::size_t at = 0; at < file.size(); ++at) {
    REQUIRE(failure_of([&] { unsealed(flipped(file, at), "right"); }) == Cause::damaged);
  }
  CHECK(failure_of([&] { unsealed(with_field(file, "kind", "other"), "right"); }) == Cause::damaged);
}

TEST_CASE("a passphrase's work factor is bounded, and an empty passphrase is refused") {
  const std::string file = sealed_key("right");
  Value protection = header_of(file)["protection"];
  const std::string greedy = with_field(file, "protection", protection.set("log_n", 40));
  CHECK(failure_of([&] { unsealed(greedy, "right"); }) == Cause::damaged);
  CHECK(failure_of([] { sealed_key("right", kMaxWorkFactor + 1); }) == Cause::request);
  CHECK(failure_of([] { sealed_key(""); }) == Cause::request);
}

TEST_CASE("control characters never reach a terminal") {
  CHECK(printable("Z\xC3\xBCrich\n\x1B[2J\xC2\x9B") == "Z\xC3\xBCrich\\x0a\\x1b[2J\\xc2\\x9b");
  CHECK(Value("\x1B\xC2\x9B").pretty() == R"("\u001b\u009b")");
}

}  // namespace latcrypt::file
