#include "latcrypt/overwrite.hpp"

#include <cerrno>
#include <fstream>

#include "latcrypt/inspect.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/ledger.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace {

/// The more is lost with a secret key, the higher it ranks. What is no secret key has no kind.
int rank_of(std::string_view kind) {
  return kind == "master-key" ? 3 : kind == "secret-key" ? 2 : kind.empty() ? 0 : 1;
}

std::string key_kind_at(const std::string& path) {
  try {
    FileSource in(path);
    FileSource again(path);
    return is_secret_key(in) ? outline(again).kind : "";
  } catch (const Error&) {
    return "";  // A file may be writable and not readable.
  }
}

// Ledger::is_at() also takes a damaged ledger, and so an empty file. Only the name can confirm those.
bool holds_ledger(const std::string& path) {
  constexpr std::string_view kStart = R"({"event":"start","kind":"latcrypt-ledger")";
  std::string start(kStart.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kStart || (path.ends_with(".ledger") && Ledger::is_at(path));
}

}  // namespace

void refuse_to_lose_secret(const FileSink& file, const std::string& path, std::string_view new_kind) {
  if (!file.replaces_file()) return;
  const std::string kind = holds_ledger(path) ? "ledger" : key_kind_at(path);
  if (kind != "ledger" && rank_of(kind) <= rank_of(new_kind)) return;
  throw DetailedError(Cause::request,
                      "is a " + kind + ", which would be lost; name another output, or remove it first",
                      Reason::other, EEXIST)
      .under(printable(path));
}

}  // namespace latcrypt
