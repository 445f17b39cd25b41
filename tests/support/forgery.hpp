#pragma once

#include <catch2/catch.hpp>
#include <set>
#include <string>

#include "support/parts.hpp"

namespace latcrypt::test {

inline std::string with_field(const std::string& whole, std::string_view name, const file::Value& value) {
  Parts parts(whole);
  parts.header.set(name, value);
  return parts.joined();
}

inline std::string with_section(const std::string& whole, const std::string& name,
                                const std::string& content) {
  Parts parts(whole);
  parts.sections.at(name) = content;
  return parts.joined();
}

/// Returns the offsets at which to damage a file. They cover the header, the starts of the first two frames
/// and of the second block, the end of the file, and evenly spaced bytes in between.
inline std::set<std::size_t> damage_offsets(const std::string& whole) {
  const std::size_t header = whole.find('\n') + 1;
  std::set<std::size_t> offsets;
  for (std::size_t at = 0; at < header + 20; ++at) offsets.insert(at);
  for (const std::size_t frame : {whole.find("\x28\xB5\x2F\xFD", header + 1), header + 14 + 3 + 131072}) {
    for (std::size_t at = frame; at < whole.size() && at < frame + 20; ++at) offsets.insert(at);
  }
  for (std::size_t at = header; at < whole.size(); at += whole.size() / 40) offsets.insert(at);
  for (std::size_t back = 1; back <= 24; ++back) offsets.insert(whole.size() - back);
  return offsets;
}

template <class Open>
void check_damage_is_found(const std::string& whole, const Open& open) {
  REQUIRE_FALSE(failure_of([&] { open(whole); }));
  for (const std::size_t at : damage_offsets(whole)) {
    CAPTURE(at);
    REQUIRE(failure_of([&] { open(flipped(whole, at, 1U << (at % 8))); }) == Cause::damaged);
    REQUIRE(failure_of([&] { open(whole.substr(0, at)); }) == Cause::damaged);
  }
  CHECK(failure_of([&] { open(whole + "\n"); }) == Cause::damaged);
}

}  // namespace latcrypt::test
