#include <catch2/catch.hpp>

#include "archive/container/reader.hpp"
#include "archive/container/segment.hpp"
#include "archive/container/stripe.hpp"
#include "core/policy.hpp"
#include "latcrypt/latcrypt.hpp"
#include "support/files.hpp"

namespace latcrypt::archive {
namespace {

struct Staff {
  template <class Key>
  static Key frozen(const std::string& name) {
    return Key::load(FileSource(LATCRYPT_SOURCE_DIR "/tests/frozen/archive/" + name));
  }

  [[nodiscard]] policy::Record record(const std::string& team) {
    return api::read_record(context.engine(), key.schema().state().schema, {"team=" + team});
  }

  /// Puts the items under "hr" and "legal" in turn.
  std::string sealed(const std::vector<std::string>& items) {
    return test::written_by([&](Sink& out) {
      Writer writer(context.engine(), key, api::Kind::sealed_tree, {}, out);
      const std::array envelopes{writer.envelope_for(record("hr")), writer.envelope_for(record("legal"))};
      for (std::size_t i = 0; i < items.size(); ++i) {
        writer.begin(envelopes[i % 2]);
        writer.write(bytes_of(items[i]));
      }
      writer.finish();
    });
  }

  std::vector<std::string> opened(std::span<const SecretKey> keys, Source& in) {
    return read_archive(context.engine(), keys, {}, in, [](Reader& reader) {
      std::vector<std::string> items;
      while (reader.next()) {
        items.emplace_back();
        for (ByteView more = reader.read_some(); !more.empty(); more = reader.read_some())
          items.back() += text_of(more);
      }
      return items;
    });
  }

  Context context;
  PublicKey key = frozen<PublicKey>("org.pub");
  std::vector<SecretKey> readers{frozen<SecretKey>("hr.key"), frozen<SecretKey>("legal.key")};
};

class CountingSource final : public SeekableSource {
 public:
  explicit CountingSource(std::string_view text) : rest_(bytes_of(text)) {}

  std::size_t read(ByteSpan buffer) override {
    const std::size_t count = MemorySource(rest_).read(buffer);
    bytes_read += count;
    seek_ahead(count);
    return count;
  }
  bool seek_ahead(std::uint64_t count) override {
    rest_ = rest_.subspan(std::min<std::size_t>(count, rest_.size()));
    return true;
  }

  std::size_t bytes_read = 0;

 private:
  ByteView rest_;
};

}  // namespace

TEST_CASE("Padmé gives the paper's lengths, and adds at most 12 per cent") {
  CHECK(padme(9) == 10);
  CHECK(padme(1025) == 1088);
  CHECK(padme(1'000'000) == 1'015'808);
  std::size_t faults = 0;
  for (std::size_t length = 1; length < 70000; ++length) {
    const std::size_t padded = padme(length);
    faults += padded < length || 100 * padded > 112 * length || padme(padded) != padded ? 1U : 0U;
  }
  CHECK(faults == 0);
}

TEST_CASE_METHOD(Staff, "items that are empty, fill a stripe exactly, or span several come back in order") {
  constexpr std::size_t kStripe = std::size_t{4} << 20U;
  const std::vector<std::string> items{"",  test::random_text(kStripe),         "",
                                       "a", test::random_text(2 * kStripe + 5), "b"};
  const std::string file = sealed(items);
  MemorySource whole(bytes_of(file));
  CHECK((opened(readers, whole) == items));

  MemorySource unread(bytes_of(file));
  read_archive(context.engine(), readers, {}, unread, [&](Reader& reader) {
    std::size_t count = 0;
    while (reader.next()) CHECK(reader.envelope() == count++ % 2);
    CHECK(count == items.size());
  });
}

TEST_CASE_METHOD(Staff, "more items than a stripe has places come back in order") {
  std::vector<std::string> items(kMaxPieces + 3);
  for (std::size_t i = 0; i < items.size(); i += 1001) items[i] = std::to_string(i);
  const std::string file = sealed(items);
  MemorySource in(bytes_of(file));
  CHECK((opened(readers, in) == items));
}

TEST_CASE_METHOD(Staff, "a reader seeks past the parts of others, also with several keys") {
  std::string table = "team,note\nlegal,first\nhr,";
  table.append(9'000'000, 'n').append("\nlegal,last\n");
  const std::string file =
      test::piped(table, [&](Source& in, Sink& out) { CHECK(seal_table(context, key, {}, in, out) == 3); });
  const std::vector<SecretKey> keys(GENERATE(1U, 2U), readers[1]);
  CountingSource in(file);
  CHECK(test::written_by([&](Sink& out) { decrypt(context, keys, {}, in, out); }) ==
        "team,note\nlegal,first\nlegal,last\n");
  CHECK(in.bytes_read < 300'000);
}

TEST_CASE_METHOD(Staff, "the budget for envelopes can be set, and refuses before any output") {
  MemorySource in(bytes_of("team\nhr\nlegal\n"));
  MemorySink out;
  try {
    seal_table(context, key, SealSettings().max_envelope_bytes(50'000), in, out);
    FAIL("it was sealed");
  } catch (const Error& error) {
    CHECK(error.reason() == Reason::too_many_envelopes);
    CHECK_THAT(error.what(), Catch::Contains("'team' has 2 values"));
  }
  CHECK(out.bytes().empty());
}

}  // namespace latcrypt::archive
