#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/coins.hpp"
#include "latcrypt/stream.hpp"
#include "support/checks.hpp"

// Tests hold files as strings, which are easy to cut, search and compare.
namespace latcrypt::test {

inline std::string random_text(std::size_t size) {
  Bytes bytes(size);
  if (size != 0) Coins(seed(size)).stream("content").fill(bytes);
  return std::string(text_of(bytes));
}

/// Returns what action(sink) writes.
template <class Action>
std::string written_by(const Action& action) {
  // Tests are not optimised, so a MemorySink would make a call for each byte that it wipes.
  struct TextSink final : Sink {
    void write(ByteView bytes) override { text += text_of(bytes); }
    std::string text;
  } sink;
  action(sink);
  return sink.text;
}

/// Returns what action(source, sink) writes when the source holds `input`.
template <class Action>
std::string piped(std::string_view input, const Action& action) {
  MemorySource source(bytes_of(input));
  return written_by([&](Sink& sink) { action(source, sink); });
}

inline std::string flipped(std::string file, std::size_t at, unsigned mask = 1) {
  file.at(at) = static_cast<char>(static_cast<unsigned char>(file[at]) ^ mask);
  return file;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Returns the message of the Error that `action` throws, or an empty string if it throws none.
template <class Action>
std::string complaint_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace latcrypt::test
