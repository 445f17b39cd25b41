#include "archive/rows/line_joiner.hpp"
#include "archive/rows/table.hpp"
#include "file/fields.hpp"

namespace latcrypt::archive {
namespace {

class ItemWriter {
 public:
  explicit ItemWriter(Sink& out) : out_(out) {}

  [[nodiscard]] bool is_empty() const { return is_empty_; }

  void add(ByteView item) {
    const auto type = static_cast<ItemType>(item.front());
    const bool is_first = std::exchange(is_empty_, false);
    if (is_first && type > ItemType::row) joiner_.emplace(out_);
    if (joiner_.has_value() != (type > ItemType::row)) file::malformed();
    if (joiner_) return joiner_->add(item);
    if (type == ItemType::row || is_first) out_.write(item.subspan(1));
  }

  void finish() {
    if (joiner_) joiner_->finish();
    out_.flush();
  }

 private:
  LineSink out_;
  std::optional<LineJoiner> joiner_;
  bool is_empty_ = true;
};

bool is_header(ByteView item) {
  const auto type = static_cast<ItemType>(item.front());
  return type == ItemType::header || type == ItemType::header_fragment;
}

}  // namespace

void write_table(Reader& reader, Sink& out) {
  ItemWriter items(out);
  // A filter that admits no row still gives the header, from an envelope that it excludes.
  SecretBytes spare_header;
  while (reader.next_even_if_excluded()) {
    const ByteView item = reader.read_rest(kMaxItemBytes);
    if (item.empty()) file::malformed();
    if (!reader.is_excluded()) {
      items.add(item);
      continue;
    }
    if (is_header(item)) spare_header.assign(item.begin(), item.end());
    reader.pass_over(reader.envelope());
  }
  if (items.is_empty() && !spare_header.empty()) items.add(spare_header);
  items.finish();
}

}  // namespace latcrypt::archive
