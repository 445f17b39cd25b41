#include "authority/book.hpp"

#include <filesystem>

#include "core/reading.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::authority {

Book::Book(SecretKey master, std::string path)
    : master(std::move(master)), path_(std::move(path)), text_(this->master) {
  if (path_.empty()) write_line(event::start(this->master.state().label));
}

void Book::lock() {
  std::unique_lock held(mutex_);
  if (depth_ == 0 && !path_.empty()) refresh();
  ++depth_;
  held.release();
}

void Book::unlock() {
  if (--depth_ == 0) file_.reset();
  mutex_.unlock();
}

void Book::refresh() {
  auto opened = std::make_unique<LedgerFile>(path_);
  if (opened->stamp() != stamp_ || is_torn()) {
    api::about(name(), [&] {
      LedgerText stored = LedgerText::read(master, *opened);
      if (!stored.lines.starts_with(text_.lines))
        throw DetailedError(Cause::damaged, "the ledger has lost lines since it was opened",
                            Reason::edited_ledger);
      text_ = std::move(stored);
    });
    stamp_ = opened->stamp();
  }
  file_ = std::move(opened);
}

std::string Book::name() const { return printable(path_); }

void Book::expect_current() const {
  if (const auto next = history().extensions.find(master.public_key().fingerprint());
      next != history().extensions.end()) {
    throw api::named(master.state().origin,
                     DetailedError(Cause::request,
                                   "is retired: it was already extended, to the key with the "
                                   "fingerprint " +
                                       printable(next->second),
                                   Reason::retired_master_key));
  }
  expect_unmoved();
}

void Book::expect_unmoved() const {
  if (const auto& target = history().moved_to) {
    throw api::named(
        name(), DetailedError(Cause::request, "this ledger is closed, and goes on in " + printable(*target),
                              Reason::retired_master_key));
  }
}

// A line that was cut after it had been written may have recorded a key, so its serial is passed over.
void Book::append(const std::string& event) {
  if (is_torn()) write_line(event::skip(static_cast<Serial>(history().next_serial)));
  write_line(event);
}

void Book::write_line(const std::string& event) {
  Chain chain = text_.chain;
  const std::string line = chain.seal(event);
  if (file_) {
    const std::string stored = (text_.lacks_newline ? "\n" : "") + line;
    file_->write_at(text_.sound_bytes, stored);
    text_.sound_bytes += stored.size();
    text_.lacks_newline = text_.is_torn = false;
    stamp_ = file_->stamp();
  }
  text_.chain = chain;
  text_.lines += line;
  text_.history.apply(line);
}

// An earlier try may have left a copy there, which may have grown since, or fallen behind.
bool Book::continues_at(const std::string& path, bool& overwrite) const {
  std::string_view own = text_.lines;
  if (history().moved_to) own = own.substr(0, own.rfind('\n', own.size() - 2) + 1);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  FileSource in(path);
  try {
    const LedgerText other = LedgerText::read(master, in);
    if (other.lines.starts_with(own)) return !other.history.moved_to;
    if (own.starts_with(other.lines)) overwrite = true;
  } catch (const Error& error) {
    if (error.cause() == Cause::system) throw;
  }
  return false;
}

// The old file is closed only when the new one is on the disk, so there is always one to go on with.
void Book::move_to(const std::string& path, bool overwrite) {
  std::error_code ignored;
  if (file_ && std::filesystem::equivalent(path, path_, ignored)) return;
  if (is_torn()) write_line(event::skip(static_cast<Serial>(history().next_serial)));
  if (!continues_at(path, overwrite)) {
    expect_unmoved();
    if (std::filesystem::is_other(path, ignored))
      throw DetailedError(Cause::request, "a ledger must be a regular file", Reason::other)
          .under(printable(path));
    FileSink out(path, {.secret = true, .overwrite = overwrite});
    out.write(bytes_of(text_.lines));
    out.commit();
  }
  auto opened = std::make_unique<LedgerFile>(path);
  LedgerText stored = api::about(opened->name(), [&] { return LedgerText::read(master, *opened); });
  if (file_ && !history().moved_to) write_line(event::move(path));
  path_ = path;
  text_ = std::move(stored);
  stamp_ = opened->stamp();
  file_ = std::move(opened);
}

}  // namespace latcrypt::authority
