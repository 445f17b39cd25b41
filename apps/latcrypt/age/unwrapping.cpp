#include <algorithm>
#include <map>

#include "age/key_search.hpp"
#include "age/plugin.hpp"
#include "age/wrapping.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::cli::age {
namespace {

struct OurStanza {
  /// Its place among all the stanzas of its file.
  std::size_t index;
  Stanza stanza;
  std::optional<std::string> authority{};
};

struct Header {
  std::size_t stanzas = 0;
  std::vector<OurStanza> ours;
  /// Nothing more is sent about a file after its key, or an error.
  bool is_settled = false;
};

/// The client had no way to ask for a passphrase, or the user gave none.
struct NoPassphrase {};

/// A client gives up at an error. So whatever another identity may get past is only a message, or is not
/// said.
class Unwrapper {
 public:
  explicit Unwrapper(Client& client) : client_(client) {}

  void run() {
    const std::vector<std::string> texts = receive();
    std::vector<KeyPlace> identities;
    for (const std::string& text : texts) {
      try {
        identities.push_back(parse_identity(text));
      } catch (const Error& error) {
        return blame_identity(identities.size(), error);
      }
    }
    for (auto& [file, header] : files_) check(file, header);
    for (std::size_t index = 0; index < identities.size(); ++index) try_identity(index, identities[index]);
    if (std::ranges::all_of(files_, [](const auto& file) { return file.second.is_settled; })) return;
    for (const std::string& note : notes_) client_.ask({"msg"}, bytes_of(note));
  }

 private:
  std::vector<std::string> receive() {
    std::vector<std::string> identities;
    for (Stanza command = client_.receive(); command.words.front() != "done"; command = client_.receive()) {
      std::vector<std::string>& words = command.words;
      if (words.front() == "add-identity") identities.push_back(words.size() == 2 ? words[1] : "");
      if (words.front() != "recipient-stanza" || words.size() < 3) continue;
      Header& header = files_[words[1]];
      const std::size_t index = header.stanzas++;
      if (words[2] != kStanzaType) continue;
      words.erase(words.begin(), words.begin() + 2);
      header.ours.push_back({index, std::move(command)});
    }
    return identities;
  }

  void check(const std::string& file, Header& header) {
    for (OurStanza& ours : header.ours) {
      try {
        ours.authority = authority_of(ours.stanza);
      } catch (const Error& error) {
        return blame_stanza(file, ours, error);
      }
      if (!ours.authority) notes_.emplace_back("a stanza needs a newer latcrypt");
    }
  }

  [[nodiscard]] bool is_needed(const KeyPlace& identity) const {
    for (const auto& [file, header] : files_) {
      for (const OurStanza& ours : header.ours)
        if (!header.is_settled && ours.authority == identity.authority) return true;
    }
    return false;
  }

  void try_identity(std::size_t index, const KeyPlace& identity) {
    if (!is_needed(identity)) return;
    std::vector<std::string> paths;
    try {
      paths = find_user_keys(identity);
    } catch (const Error& error) {
      notes_.emplace_back(error.what());
    }
    for (const std::string& path : paths) {
      if (!is_needed(identity)) return;
      const std::optional<SecretKey> key = load(index, path);
      if (!key) continue;
      for (auto& [file, header] : files_) {
        for (const OurStanza& ours : header.ours)
          if (!header.is_settled && ours.authority == identity.authority) try_key(*key, path, file, ours);
      }
    }
  }

  std::optional<SecretKey> load(std::size_t identity, const std::string& path) {
    const auto passphrase = [&] {
      auto typed = client_.ask({"request-secret"}, bytes_of("Passphrase for " + printable(path) + ":"));
      if (!typed || typed->empty()) throw NoPassphrase();
      return std::move(*typed);
    };
    try {
      return SecretKey::load(FileSource(path), {.passphrase = passphrase});
    } catch (const NoPassphrase&) {
      notes_.push_back(printable(path) + ": needs a passphrase, and got none");
    } catch (const Error& error) {
      blame_identity(identity, error);
    }
    return std::nullopt;
  }

  void try_key(const SecretKey& key, const std::string& path, const std::string& file,
               const OurStanza& ours) {
    SecretBytes file_key;
    try {
      file_key = unwrap(context_, key, ours.stanza);
    } catch (const Error& error) {
      if (error.cause() == Cause::damaged) return blame_stanza(file, ours, error);
      notes_.push_back(printable(path) + ": " + error.what());
      return;
    }
    client_.tell({"file-key", file}, file_key);
    files_.at(file).is_settled = true;
  }

  void blame_identity(std::size_t index, const Error& error) {
    client_.tell({"error", "identity", std::to_string(index)}, bytes_of(error.what()));
  }

  void blame_stanza(const std::string& file, const OurStanza& ours, const Error& error) {
    client_.tell({"error", "stanza", file, std::to_string(ours.index)}, bytes_of(error.what()));
    files_.at(file).is_settled = true;
  }

  Client& client_;
  Context context_;
  /// The client's own word for each file is the key.
  std::map<std::string, Header> files_;
  /// These say why a key did not open a file. They are shown only if no other did.
  std::vector<std::string> notes_;
};

}  // namespace

void unwrap_file_keys(Client& client) { Unwrapper(client).run(); }

}  // namespace latcrypt::cli::age
