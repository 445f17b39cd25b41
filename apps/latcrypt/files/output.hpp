#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "latcrypt/file.hpp"
#include "session.hpp"

namespace latcrypt::cli {

enum class Content {
  /// The output is a latcrypt file. A terminal takes it only as armor.
  encoded,
  /// The output is a report, or users' own bytes. A terminal gets them with control characters escaped,
  /// unless they are
  /// binary.
  plain,
};

/// Where a verb's result goes. A file is written whole, by commit(), or not at all, and never replaces one of
/// the session's inputs. Only a secret key replaces a secret key.
class Output final : public Sink {
 public:
  /// Writes where -o says, or to standard output.
  Output(const Session& session, Content content, const FileOptions& options = {});
  Output(const Session& session, const std::string& path, Content content, const FileOptions& options = {});

  void write(ByteView bytes) override;
  void commit();

  void refuse_to_replace(const FileSource& input) const { file_.refuse_to_replace(input); }

 private:
  void protect_inputs() const;
  void protect_key() const;
  void show(ByteView bytes);

  const Session& session_;
  FileSink file_;
  bool is_terminal_;
  /// If the path holds a secret key, these keep the path and the start of what is to replace the key.
  std::optional<std::string> key_at_risk_;
  MemorySink start_;
  /// These last bytes cannot be shown until the next ones are known.
  SecretBytes unfinished_;
};

/// Writes our own text to standard output.
void print(std::string_view text);

/// Refuses a path that leads to one of the files that the session has opened so far.
void protect_inputs(const Session& session, const std::string& path);

}  // namespace latcrypt::cli
