#include "policy/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/byte_order_mark.hpp"

namespace latcrypt::policy {

void refuse_attribute(const std::string& name, const std::string& message) {
  throw DetailedError(Error(Cause::request, message)).about(name);
}

void refuse_at(std::string_view text, std::size_t offset, const Error& error) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t at = 0; at < std::min(offset, text.size()); ++at) {
    const bool continues_character = (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80;
    if (continues_character) continue;
    const bool ends_line = text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n");
    line += ends_line ? 1 : 0;
    column = ends_line ? 1 : column + 1;
  }
  throw DetailedError(error).saying(fmt::format("line {}, column {}: {}", line, column, error.what()));
}

void refuse_at(std::string_view text, std::size_t offset, const std::string& message) {
  refuse_at(text, offset, Error(Cause::request, message));
}

std::string_view document(std::string_view text, std::size_t limit, const std::string& kind) {
  if (text.size() > limit) refuse(fmt::format("the {} is over the limit of {} MiB", kind, limit >> 20));
  take_prefix(text, kByteOrderMark);
  if (!is_utf8(text))
    refuse_at(text, utf8_prefix_size(text), "the " + kind + " is not UTF-8 text; save it as UTF-8");
  return text;
}

std::string in_quotes(std::string_view name) {
  std::string out = "\"";
  for (const char c : name) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + '"';
}

}  // namespace latcrypt::policy
