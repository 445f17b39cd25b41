// This file defines listing(), of latcrypt/keyring.hpp.

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>

#include <fmt/core.h>
#include "api/scheme_table.hpp"
#include "base/text.hpp"
#include "core/reading.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt {
namespace {

file::Value facts_of_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0)
    throw Error(Cause::system, printable(path) + ": " + std::strerror(errno), errno);
  std::tm parts{};
  std::array<char, 32> time{};
  if (gmtime_r(&status.st_mtime, &parts) != nullptr)
    std::strftime(time.data(), time.size(), "%FT%TZ", &parts);
  return file::Value::object({{"path", is_utf8(path) ? path : printable(path)},
                              {"type", "file"},
                              {"size", status.st_size},
                              {"mode", fmt::format("{:04o}", status.st_mode & 07777U)},
                              {"time", time.data()}});
}

}  // namespace

std::string listing(const SecretKey& key, const std::string& path) {
  FileSource in(path);
  file::Value entry = facts_of_file(path);
  const PublicKey public_key = key.public_key();
  api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    const bool is_sealed = api::role_of(label.kind) == api::Role::archive;
    if (!is_sealed) label.expect(api::Role::ciphertext);
    label.expect_from(key.state().label);
    file::Value facts;
    // The parts of a sealed table or folder have attributes, and the whole has none.
    if (!is_sealed) api::scheme_of(label).describe(label, reader, &public_key.state(), facts);
    entry.set("scheme", label.scheme);
    for (const char* name : {"attributes", "cover", "identities"}) {
      if (facts.has(name)) entry.set(name, facts[name]);
    }
  });
  return entry.pretty();
}

}  // namespace latcrypt
