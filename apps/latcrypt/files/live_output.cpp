#include "files/live_output.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace latcrypt::cli {

LiveOutput::LiveOutput(const Session& session, std::string path) : path_(std::move(path)) {
  stream_.emplace(session, path_, Content::plain);
  std::error_code ignored;
  if (path_ == kStandardStream || std::filesystem::is_other(path_, ignored)) return;
  stream_->commit();
  stream_.reset();
  file_.open(path_, std::ios::app | std::ios::binary);
  write({});
}

void LiveOutput::write(ByteView bytes) {
  if (stream_) return stream_->write(bytes);
  if (!(file_ << text_of(bytes) << std::flush))
    throw Error(Cause::system, path_ + ": " + std::generic_category().message(errno));
}

}  // namespace latcrypt::cli
