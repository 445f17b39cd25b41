#include "files/message_output.hpp"

#include "files/batch.hpp"
#include "system/service.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{64} << 10U;
constexpr std::size_t kHeldBytes = std::size_t{1} << 20U;

}  // namespace

MessageOutput::MessageOutput(const Session& session, bool durable)
    : session_(session),
      durable_(durable),
      as_json_(session.args().has(kJson)),
      folder_(session.args().value_or(kOutputDir, "")),
      out_(session, Content::plain),
      held_(kHeldBytes) {
  if (!folder_.empty()) create_folder(folder_);
}

void MessageOutput::take(const pubsub::Message& message) {
  ++taken_;
  if (!folder_.empty()) return write_file(message);
  const std::string_view text = text_of(message.content);
  if (as_json_) {
    pubsub::write_json(message, *this);
  } else if (is_terminal_ && text.find('\0') != std::string_view::npos) {
    // Refusing it, as other verbs do, would let one publisher stop every subscriber.
    write(bytes_of("[seq " + std::to_string(message.seq) + " is binary; use --json or --output-dir]\n"));
  } else {
    write(message.content);
    if (!text.ends_with('\n')) write(bytes_of("\n"));
  }
  if (held_size_ >= kFlushBytes) flush();
}

void MessageOutput::flush() { write_out(ByteView(held_).first(std::exchange(held_size_, 0))); }

// A message counts as received only after flush(), so a durable subscriber repeats what it abandons here.
void MessageOutput::write_out(ByteView bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += kHeldBytes) {
    const AbandonableWrite abandonable;
    out_.write(bytes.subspan(at, std::min(kHeldBytes, bytes.size() - at)));
  }
}

void MessageOutput::write(ByteView bytes) {
  if (held_size_ + bytes.size() > held_.size()) flush();
  if (bytes.size() > held_.size()) return write_out(bytes);
  std::ranges::copy(bytes, held_.data() + held_size_);
  held_size_ += bytes.size();
}

void MessageOutput::write_file(const pubsub::Message& message) const {
  Output file(session_, folder_ + "/" + std::to_string(message.seq), Content::plain, {.durable = durable_});
  if (as_json_) {
    pubsub::write_json(message, file);
  } else {
    file.write(message.content);
  }
  file.commit();
}

}  // namespace latcrypt::cli
