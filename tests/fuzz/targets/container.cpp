// The layer below the schemes. An input is a file that lacks the start of its first line, up to the checksum.

#include "file/container.hpp"

#include "file/header.hpp"
#include "file/secret_section.hpp"
#include "file/zstd.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

constexpr std::size_t kMostContent = std::size_t{1} << 20U;
constexpr std::string_view kPhrase = "frozen";

std::string without_checksum(const std::string& file) { return file.substr(file.find("\",") + 2); }

std::string with_checksum(std::string_view input) {
  const std::string_view rest = input.substr(0, input.find('\n'));
  const Digest checksum = Transcript("latcrypt header").add_number(file::kFormat).add(rest).digest();
  return R"({"format":1,"checksum":")" + to_hex(checksum) + "\"," + std::string(input);
}

Inputs container_seeds() {
  const auto made = [](const std::function<void(file::Writer&)>& fill) {
    file::Writer writer(file::Value::object({{"flag", true}, {"list", file::Value::list({-1, "a\"\\"})}}));
    fill(writer);
    return without_checksum(test::written_by([&](Sink& out) { writer.write(out); }));
  };
  const ByteView text = bytes_of(test_file("data/weather/schema.json"));
  return {without_checksum(test_file("frozen/ipfe/master.key")),
          made([&](file::Writer& writer) { writer.add_compressed("text", text); }),
          made([&](file::Writer& writer) { writer.add("empty", {}), writer.add("text", text.first(9)); }),
          made([&](file::Writer& writer) {
            file::add_sealed_secret(writer, text.first(9), bytes_of(kPhrase), file::kMinWorkFactor);
          })};
}

// Without a hash in the way, as a sender or a forger could have it.
void unpack_both_ways(ByteView frame) {
  struct Limited final : Sink {
    void write(ByteView more) override {
      if (text.append(text_of(more)).size() > kMostContent) throw Error(Cause::request, "enough");
    }
    std::string text;
  } streamed;
  const bool streams = succeeds([&] {
    file::DecompressingSink sink(streamed);
    sink.write(frame.first(frame.size() / 2));
    sink.write(frame.subspan(frame.size() / 2));
    sink.finish();
  });
  Bytes whole(streamed.text.size());
  if (succeeds([&] { file::decompress(frame, whole); }) && streams)
    ensure(text_of(whole) == streamed.text, "a frame has one content");
}

void open_secret(file::Reader& reader, std::size_t stored_size) {
  constexpr std::size_t kTagBytes = 16;
  const file::Value& header = reader.header();
  const std::size_t size = stored_size - (file::is_protected(header) ? std::min(stored_size, kTagBytes) : 0);
  const SecretBytes secret = file::unseal_secret(header, file::read_stored_secret(reader, size), [&] {
    // Any more is allowed, and slow.
    static_cast<void>(header["protection"]["log_n"].number(0, file::kMinWorkFactor));
    return SecretBytes(kPhrase.begin(), kPhrase.end());
  });
  ensure(secret.size() == size, "a secret has the size that was asked for");
}

void run_container(std::string_view input) {
  succeeds([&] {
    MemorySource bare(bytes_of(input));
    inspect(bare);
  });
  if (const std::size_t end = input.find('\n'); end != std::string_view::npos)
    unpack_both_ways(bytes_of(input.substr(end + 1)));

  const std::string whole = with_checksum(input);
  Trickle source(whole);
  file::Input in(source);
  file::Reader reader(in);
  ensure(whole.starts_with(file::header_line(reader.header())), "a header has one spelling");
  for (const file::Value& entry : reader.header()["sections"].items()) {
    const std::string& name = entry["name"].text();
    const std::size_t size = entry["size"].number(0, SIZE_MAX);
    if (entry.has("compressed")) {
      reader.read_compressed(name, kMostContent);
    } else if (name == "secret") {
      open_secret(reader, size);
    } else {
      reader.read(name, size);
    }
  }
  reader.finish();
  in.expect_end();
}

}  // namespace

Target container_target() { return {"container", container_seeds, run_container}; }

}  // namespace latcrypt::fuzz
