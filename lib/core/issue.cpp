#include "core/issue.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "file/fields.hpp"

namespace latcrypt::api {

// A header is ASCII, so it holds the name in hexadecimal.
std::optional<Issue> Issue::read(const file::Value& header) {
  if (!header.has("issued")) return std::nullopt;
  Issue issue{static_cast<std::uint32_t>(header["serial"].number(0, UINT32_MAX)), "",
              header["issued"].text()};
  if (header.has("holder")) {
    const Bytes name = header["holder"].bytes(header["holder"].text().size() / 2);
    issue.holder = text_of(name);
  }
  if (!issue.is_well_formed()) file::malformed();
  return issue;
}

void Issue::write(file::Value& header) const {
  header.set("serial", serial).set("issued", issued);
  if (!holder.empty()) header.set("holder", to_hex(bytes_of(holder)));
}

void Issue::describe(file::Value& report) const {
  if (!holder.empty()) report.set("holder", holder);
  report.set("serial", serial).set("issued", issued);
}

bool Issue::is_well_formed() const {
  constexpr std::string_view kShape = "0000-00-00T00:00:00Z";
  const auto fits = [](char shape, char c) { return shape == '0' ? c >= '0' && c <= '9' : c == shape; };
  return holder.size() <= kMaxHolderBytes && is_utf8(holder) &&
         std::equal(kShape.begin(), kShape.end(), issued.begin(), issued.end(), fits);
}

}  // namespace latcrypt::api
