#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "archive/container/settings.hpp"
#include "archive/container/writer.hpp"
#include "core/reading.hpp"

namespace latcrypt::archive {

/// Yields the items that some keys open, in the order in which they were written, in bounded memory. It seeks
/// past the others where the source allows. As a Source it reads the current item.
///
/// Every byte that it yields is authentic, but only the end of the file shows that none is missing. So read
/// until next() returns false before calling a result complete. Errors are those of latcrypt::decrypt().
class Reader final : public Source {
 public:
  /// `file` has read the header, whose label this is. Keys of other authorities are passed over, unless all
  /// are.
  Reader(api::Engine& engine, std::span<const SecretKey> keys, const api::OpenFields& settings,
         const api::Label& label, file::Reader& file);
  ~Reader() override;

  /// Returns sealed_table or sealed_tree.
  [[nodiscard]] api::Kind kind() const;
  /// This is the schema of a key that applies, for naming a record's attributes.
  [[nodiscard]] const Schema& schema() const;

  /// Moves to the next item, past what is unread of this one. At the end it returns false, or throws
  /// Cause::denied if the keys opened no envelope.
  bool next();
  /// This also stops at items that `where` excludes. They are of the first envelope that the keys open, which
  /// is read in any case to authenticate the file.
  bool next_even_if_excluded();
  [[nodiscard]] bool is_excluded() const;
  [[nodiscard]] EnvelopeId envelope() const;
  [[nodiscard]] const policy::Record& record() const;

  /// Returns more of the current item without a copy, or nothing at its end. A view lasts until the next call
  /// that reads.
  ByteView read_some();
  /// Returns the rest of the item in the same way. Throws Cause::damaged if that is over `limit` bytes.
  ByteView read_rest(std::size_t limit);
  std::size_t read(ByteSpan buffer) override;

  /// Yields no more of that envelope's items, and seeks past them.
  void pass_over(EnvelopeId envelope);
  /// Seeks past all remaining items, and still makes the checks of the end.
  void finish();

  /// Counts the envelopes so far that the keys do not open.
  [[nodiscard]] std::size_t unopened() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Returns action(reader) for a sealed table or tree. It reports progress, and names the file in errors.
template <class Action>
auto read_archive(api::Engine& engine, std::span<const SecretKey> keys, const api::OpenFields& settings,
                  Source& in, const Action& action) {
  api::WatchedSource watched(engine, "decrypting", in);
  return api::read_file(watched, [&](const api::Label& label, file::Reader& file) {
    Reader reader(engine, keys, settings, label, file);
    return action(reader);
  });
}

}  // namespace latcrypt::archive
