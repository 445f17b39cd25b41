// Sealed tables. An input's first byte chooses what the rest is: an index, the content of segments, or a
// table to seal. Hashes and keys are made good, as a forger who may open the file can do.

#include "archive/container/index.hpp"
#include "archive/container/segment.hpp"
#include "core/policy.hpp"
#include "file/fields.hpp"
#include "fuzz/targets/target.hpp"
#include "keypolicy/envelope.hpp"

namespace latcrypt::fuzz {
namespace {

using namespace std::string_literals;

enum ArchiveMode : char { kIndex, kContent, kWholeRows, kSplitRows, kArchiveModes };

struct ArchiveFixture {
  ArchiveFixture() {
    std::vector<policy::Record> records;
    for (const char* pay : {"pay=no", "pay=yes"})
      records.push_back(api::read_record(context().engine(), key.schema().state().schema, {"team=hr", pay}));
    envelopes = keypolicy::seal_envelopes(context().engine(), key, records);
  }

  void add_envelope(archive::IndexWriter& index, std::size_t number, bool held) const {
    MemorySource start(envelopes[number].file);
    index.add_envelope(keypolicy::read_envelope_header(start), held ? envelopes[number].file : Bytes());
  }

  [[nodiscard]] std::string opened(const std::string& file) const {
    return test::piped(file, [&](Source& in, Sink& out) { archive::open(context(), readers, {}, in, out); });
  }

  PublicKey key = load<PublicKey>(test_file("frozen/archive/org.pub"));
  std::vector<SecretKey> readers{load<SecretKey>(test_file("frozen/archive/hr.key"))};
  Plan plan = kpabe::plan(context(), key, Policy::parse(key.schema(), "not pay"));
  file::Value header = key.state().label.as(api::Kind::sealed_table).header().set("compression", "zstd");
  std::vector<keypolicy::SealedEnvelope> envelopes;
};

const ArchiveFixture& archive_fixture() {
  static const ArchiveFixture fixture;
  return fixture;
}

/// Removes a length byte and so many bytes after it, or what is left.
std::string_view take_short_field(std::string_view& input) {
  const std::size_t size = take_byte(input);
  const std::string_view field = input.substr(0, size);
  input.remove_prefix(field.size());
  return field;
}

std::string short_field(const std::string& bytes) { return static_cast<char>(bytes.size()) + bytes; }

// Two true envelopes come first. Then each entry is a type, its body, and the bytes that follow it.
void run_index(std::string_view input) {
  const ArchiveFixture& fixture = archive_fixture();
  const bool is_cut = take_byte(input) % 2 == 1;
  const std::string file = test::written_by([&](Sink& out) {
    file::Value header = fixture.header;
    if (is_cut) header.set(archive::kCutFor, Digest());
    archive::IndexWriter index(header, out);
    fixture.add_envelope(index, 0, true);
    fixture.add_envelope(index, 1, !is_cut);
    for (Digest hash = index.hash(); !input.empty();) {
      const auto type = static_cast<std::uint8_t>(take_byte(input));
      const ByteView body = bytes_of(take_short_field(input));
      hash = Transcript("latcrypt archive index").add(hash).add_number(type).add(body).digest();
      Bytes entry;
      file::FieldWriter(entry).number(type).string(body).raw(hash).raw(bytes_of(take_short_field(input)));
      out.write(entry);
    }
  });
  ensure(!succeeds([&] { static_cast<void>(fixture.opened(file)); }),
         "no file opens without its segments' keys");
  MemorySource whole(bytes_of(file));
  inspect(whole, {.public_key = fixture.key});
  const std::string part =
      test::piped(file, [&](Source& in, Sink& out) { kpabe::eval(context(), fixture.plan, in, out); });
  Trickle cut(part);
  ensure(succeeds([&] { inspect(cut); }), "a cut of a well-formed file is well formed");
}

// Each stripe is the content for one envelope, and then for the other.
void run_content(std::string_view input) {
  const ArchiveFixture& fixture = archive_fixture();
  static_cast<void>(fixture.opened(test::written_by([&](Sink& out) {
    archive::IndexWriter index(fixture.header, out);
    for (const std::size_t number : {0U, 1U}) fixture.add_envelope(index, number, true);
    while (!input.empty()) {
      std::array<SecretBytes, 2> drafts;
      std::vector<archive::SegmentEntry> listed;
      for (const archive::EnvelopeId number : {0U, 1U}) {
        const std::size_t size =
            archive::draft_segment(bytes_of(take_short_field(input)), true, drafts[number], 0);
        listed.push_back({number, static_cast<std::uint32_t>(size)});
      }
      index.add_stripe(listed, input.empty());
      for (const archive::EnvelopeId number : {0U, 1U}) {
        archive::seal_segment({fixture.envelopes[number].seed, number, index.hash()}, drafts[number]);
        out.write(drafts[number]);
      }
    }
  })));
}

void run_round_trip(std::string_view table, bool split) {
  const ArchiveFixture& fixture = archive_fixture();
  archive::SealSettings settings;
  settings.attributes({"team=hr"});
  if (split) settings.restrict_columns("pay", {"b"});
  Trickle in(table);
  const std::string file =
      test::written_by([&](Sink& out) { archive::seal_table(context(), fixture.key, settings, in, out); });
  std::string back;
  ensure(succeeds([&] { back = fixture.opened(file); }) && back == table,
         "a sealed table comes back byte for byte");
}

void run_archive(std::string_view input) {
  const unsigned mode = take_byte(input) % kArchiveModes;
  if (mode == kIndex) return run_index(input);
  if (mode == kContent) return run_content(input);
  run_round_trip(input, mode == kSplitRows);
}

Inputs archive_seeds() {
  const std::string first = "\0\0\0\0\x70\0\0\0"s;
  const std::string both = first + "\1\0\0\0\x70\0\0\0"s;
  const std::string segment(archive::kMinSegmentBytes, 's');
  Inputs seeds{char{kIndex} + "\0\2"s + short_field(first) + short_field(segment) + "\3" + short_field(both) +
                   short_field(segment + segment),
               char{kIndex} + "\1\3"s + short_field(both) + short_field(segment),
               char{kContent} + short_field("\0\6\0a\n\1\5\1x"s) + short_field("\1\6\1y\n"s) +
                   short_field("\0\2\n"s) + short_field(""),
               char{kContent} + short_field("\0\x14\2,\1\2\0\1\n\0\1a\1\x14\3,\2\2\0\1\n\0\1x"s) +
                   short_field("\1\x14\2,\1\2\0\1\n\1\1b\1\x14\3,\2\2\0\1\n\1\1y"s)};
  for (const char* table :
       {"\xEF\xBB\xBFTitle\r\n\r\na;b;pay\r\n1;\"2;\"\"\";no\r\n;\r\n 3 ;;yes", "a,b,pay\n1,2,no\n3,,\n\n",
        "{\"a\": [1, \",\"], \"b\": {}}\n\n{}\n { \"b\" : 1 } \n"}) {
    for (const char mode : {kWholeRows, kSplitRows}) seeds.push_back(mode + std::string(table));
  }
  return seeds;
}

}  // namespace

Target archive_target() { return {"archive", archive_seeds, run_archive}; }

}  // namespace latcrypt::fuzz
