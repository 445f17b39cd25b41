#include "file/io.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

std::string armored(std::string_view bytes) {
  return test::written_by([&](Sink& sink) {
    file::Output out(sink, /*armor=*/true);
    out.write(bytes_of(bytes));
    out.finish();
  });
}

std::string without_blanks(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return text;
}

Inputs armor_seeds() {
  const std::string& key = test_file("frozen/ipfe/master.key");
  return {armored(""), armored("a"), armored("ab"), armored(key),
          "\xEF\xBB\xBF\r\n" + test::replaced(armored(key.substr(0, 99)), "\n", " \r\n")};
}

void run_armor(std::string_view input) {
  // The reader takes its first 16 KiB at once. Blanks push the digits past them, to where they trickle.
  std::string text(input);
  if (const std::size_t begin = text.find(file::kArmorBegin);
      begin != std::string::npos && text.size() % 2 == 0)
    text.insert(begin + file::kArmorBegin.size(), file::BufferedSource::kCapacity - 64, ' ');
  Trickle source(text);
  file::BufferedSource buffered(source);
  if (!file::take_armor_begin(buffered)) throw Error(Cause::request, "not armor");
  file::ArmorSource armor(buffered);
  Bytes bytes(input.size());
  bytes.resize(file::fill(armor, bytes));
  ensure(without_blanks(armored(text_of(bytes))) == without_blanks(std::string(input)),
         "armor has one spelling");
}

}  // namespace

Target armor_target() { return {"armor", armor_seeds, run_armor}; }

}  // namespace latcrypt::fuzz
