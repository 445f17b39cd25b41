#include "files/paths.hpp"

#include <filesystem>

#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::cli {

DetailedError file_error(Cause cause, const std::string& path, const std::string& message, int system_code) {
  return DetailedError(cause, message, Reason::other, system_code).under(printable(path));
}

// A path that cannot be resolved cannot be opened either, and that gives the better message.
std::string resolved(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code failure;
  std::filesystem::path end = std::filesystem::absolute(path, failure);
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(end, failure); ++links)
    end = end.parent_path() / std::filesystem::read_symlink(end, failure);
  end = std::filesystem::weakly_canonical(end, failure);
  return end.empty() ? path : end.string();
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_directory(path, ignored);
}

bool is_regular_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored);
}

void refuse_same_output(const std::string& first, const std::string& second) {
  if (resolved(first) != resolved(second) || is_stream(first)) return;
  throw file_error(Cause::request, first,
                   "is the same file as the output " + second + "; each needs its own");
}

}  // namespace latcrypt::cli
