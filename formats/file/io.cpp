#include "file/io.hpp"

#include <algorithm>

namespace latcrypt::file {
namespace {

constexpr std::size_t kMostHeld = std::size_t{16} * 1024;
constexpr std::size_t kMostOnTrust = std::size_t{8} << 20U;
constexpr std::size_t kShareSeen = 16;

}  // namespace

Input::Input(Source& source) : raw_(source) {
  if (take_armor_begin(raw_)) decoded_.emplace(armor_);
}

void Input::read_exactly(ByteSpan out) {
  if (fill(bytes(), out) != out.size()) cut_short();
}

void Input::expect_more(std::size_t size) {
  if (size > kMostOnTrust && !bytes().has_ahead(size / kShareSeen)) cut_short();
}

void Input::expect_end() {
  if (!at_end()) throw Error(Cause::damaged, "damaged: bytes follow the end of the file");
}

Output::Output(Sink& sink, bool armor) : sink_(sink) {
  if (armor) armor_.emplace(sink);
}

void Output::write(ByteView bytes) {
  if (armor_) {
    armor_->write(bytes);
  } else if (held_.size() + bytes.size() <= kMostHeld) {
    const std::size_t start = held_.size();
    held_.resize(start + bytes.size());
    std::copy(bytes.begin(), bytes.end(), held_.data() + start);
  } else {
    flush();
    sink_.write(bytes);
  }
}

void Output::finish() {
  if (armor_) armor_->finish();
  flush();
}

void Output::flush() {
  if (!held_.empty()) sink_.write(held_);
  held_.clear();
}

}  // namespace latcrypt::file
