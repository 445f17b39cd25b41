#pragma once

#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::cli {

/// Returns the error "PATH: message", whose subject is that file.
DetailedError file_error(Cause cause, const std::string& path, const std::string& message,
                         int system_code = 0);

/// Returns the absolute path to which `path` leads through symbolic links, even if no file is there yet.
std::string resolved(const std::string& path);

/// A lone "-" is no folder, even if one has that name.
bool is_folder(const std::string& path);
bool is_regular_file(const std::string& path);
/// Returns true for a pipe, a socket or a device.
bool is_stream(const std::string& path);

/// Refuses two outputs that lead to one file, as the second would replace the first.
void refuse_same_output(const std::string& first, const std::string& second);

}  // namespace latcrypt::cli
