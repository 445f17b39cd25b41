#include "file/header.hpp"

#include <algorithm>
#include <charconv>

#include "base/byte_order_mark.hpp"

namespace latcrypt::file {
namespace {

constexpr std::string_view kMagic = R"({"format":)";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// `rest` is the line after the checksum's comma, without the newline.
std::string line_start(std::uint64_t format, std::string_view rest) {
  const Digest checksum = Transcript("latcrypt header").add_number(format).add(rest).digest();
  return std::string(kMagic) + std::to_string(format) + R"(,"checksum":")" + to_hex(checksum) + "\",";
}

// Two separate marks of each form are tried, so a file of ours with one damaged spot is not taken for
// a foreign file.
[[noreturn]] void refuse_start(std::string_view start) {
  if (start.empty()) throw Error(Cause::damaged, "damaged: the file is empty");
  if (kMagic.starts_with(start) || kArmorBegin.starts_with(start)) cut_short();
  if (contains(start, R"("checksum")") && contains(start, R"("sections")")) {
    throw Error(Cause::damaged, "damaged: the header was changed");
  }
  const bool has_armor = contains(start, kArmorBegin) || contains(start, "eyJmb3JtYXQi");
  // The plugin's stanza reads as armor without its first line, and has that cause.
  if (start.starts_with("age-encryption.org/") || start.starts_with("-----BEGIN AGE ENCRYPTED FILE-----"))
    throw Error(has_armor ? Cause::damaged : Cause::request,
                "not a latcrypt file but an age file, which age opens");
  if (has_armor) {
    throw Error(Cause::damaged,
                "damaged: the armor does not start with the line " + std::string(kArmorBegin));
  }
  if (starts_as_utf16(start)) {
    throw Error(Cause::request, "not a latcrypt file but UTF-16 text; if it is armor, save it as UTF-8");
  }
  throw Error(Cause::request, "not a latcrypt file");
}

std::string read_line(BufferedSource& in) {
  std::string line;
  while (true) {
    const std::string_view piece = text_of(in.peek());
    if (piece.empty()) cut_short();
    const std::size_t end = piece.find('\n');
    line += piece.substr(0, end);
    if (line.size() >= kMaxHeaderSize) throw Error(Cause::damaged, "damaged: the header is over 64 KiB long");
    in.skip(end == std::string_view::npos ? piece.size() : end + 1);
    if (end != std::string_view::npos) return line;
  }
}

}  // namespace

std::string header_line(const Value& fields) {
  const std::string rest = Value(fields).erase("format").canonical().substr(1);
  std::string line = line_start(format_of(fields), rest) + rest + "\n";
  if (line.size() > kMaxHeaderSize) throw Error(Cause::request, "the header would be over 64 KiB long");
  return line;
}

Value read_header(Input& in) {
  const std::string_view start = text_of(in.bytes().peek(kMagic.size()));
  if (!start.starts_with(kMagic)) refuse_start(start);
  const std::string line = read_line(in.bytes());

  std::uint64_t format = 0;
  std::from_chars(line.data() + kMagic.size(), line.data() + line.size(), format);
  const std::string rest = line.substr(std::min(line.size(), line_start(format, "").size()));
  const bool sound = line.starts_with(line_start(format, rest));
  if (format > kSignedFormat) {
    const std::string version = "format " + std::to_string(format);
    if (sound) needs_newer_release(version);
    throw Error(Cause::damaged,
                "damaged, or made by a newer release of latcrypt: the header says " + version);
  }
  if (!sound || format < kFormat)
    throw Error(Cause::damaged, "damaged: the header does not match its checksum");

  Value fields = Value::parse("{" + rest);
  for (const char* name : {"format", "checksum"}) {
    if (fields.has(name)) fields[name].refuse();
  }
  if (format == kSignedFormat) mark_signed(fields);
  return fields;
}

void needs_newer_release(const std::string& what) {
  throw Error(Cause::request, "this release of latcrypt does not know " + what + "; install a newer one");
}

}  // namespace latcrypt::file
