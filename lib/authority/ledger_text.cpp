#include "authority/ledger_text.hpp"

#include <fmt/core.h>

#include "base/byte_order_mark.hpp"
#include "base/text.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::authority {
namespace {

/// A policy's text has at most 16 MiB, and JSON may double that.
constexpr std::size_t kLongestLine = std::size_t{40} << 20U;

[[noreturn]] void refuse_edited(const std::string& cause) {
  throw DetailedError(Cause::damaged, "damaged: " + cause, Reason::edited_ledger);
}

/// Checks the lines of one ledger in turn.
class LineChecker {
 public:
  explicit LineChecker(const SecretKey& master)
      : text_(master), authority_(to_hex(master.state().label.authority.value())) {}

  /// Only the last line can lack its newline.
  void take(std::string_view stored) {
    std::string_view line = stored;
    if (++number_ == 1) {
      if (starts_as_utf16(line)) refuse_edited("the ledger was saved as UTF-16, and must be UTF-8");
      take_prefix(line, "\xEF\xBB\xBF");
    }
    line = trim(line);
    const bool is_ended = stored.ends_with('\n');
    if (!line.empty()) {
      if (!text_.chain.accept(line)) {
        text_.is_torn = text_.history.started && !is_ended && !Chain::is_finished(line);
        if (text_.is_torn) return;
        refuse_line(line);
      }
      at_place(fmt::format("line {}", number_), [&] { text_.history.apply(line); });
      text_.lines.append(line).append("\n");
    }
    text_.sound_bytes += stored.size();
    text_.lacks_newline = !is_ended;
  }

  LedgerText finish() {
    if (!text_.history.started) refuse_edited("the ledger is empty");
    return std::move(text_);
  }

 private:
  [[noreturn]] void refuse_line(std::string_view line) const {
    const auto named = text_.history.started ? std::nullopt : authority_named_by(line);
    if (named && *named != authority_) {
      throw DetailedError(Cause::authority, "this ledger belongs to another authority than the master key",
                          Reason::foreign_ledger);
    }
    refuse_edited(fmt::format("line {} of the ledger was edited, or a line before it was removed", number_));
  }

  LedgerText text_;
  std::string authority_;
  std::uint64_t number_ = 0;
};

}  // namespace

LedgerText LedgerText::read(const SecretKey& master, Source& in) {
  LineChecker checker(master);
  std::string line;
  Bytes buffer(std::size_t{64} << 10U);
  while (const std::size_t count = in.read(buffer)) {
    for (std::string_view rest = text_of(ByteView(buffer).first(count)); !rest.empty();) {
      const std::string_view piece = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      rest.remove_prefix(piece.size());
      line += piece;
      if (line.size() > kLongestLine) refuse_edited("a line of the ledger is over 40 MiB long");
      if (!line.ends_with('\n')) continue;
      checker.take(line);
      line.clear();
    }
  }
  if (!line.empty()) checker.take(line);
  return checker.finish();
}

}  // namespace latcrypt::authority
