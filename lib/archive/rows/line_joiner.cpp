#include "archive/rows/line_joiner.hpp"

#include "archive/container/varint.hpp"

namespace latcrypt::archive {

void LineJoiner::add(ByteView item) {
  const auto type = static_cast<ItemType>(item.front());
  if (type == ItemType::header_fragment) {
    fragment_.decode(item);
    if (!released_) add_header(fragment_);
  } else if (released_ || type == ItemType::object_fragment) {
    add_row(item);
  } else {
    held_.add(item);
  }
}

void LineJoiner::finish() {
  if (!released_) release();
  write_line();
}

void LineJoiner::add_header(const Fragment& fragment) {
  if (header_.names.empty()) {
    header_.separator = fragment.separator;
    header_.width = fragment.width;
    header_.tail = fragment.tail;
  }
  if (fragment.width != header_.width) file::malformed();
  if (header_.head.empty()) header_.head = fragment.head;
  for (const FragmentCell& cell : fragment.cells) {
    if (header_.names.try_emplace(cell.column, cell.written).second) header_.bytes += cell.written.size();
  }
  if (header_.bytes > table::kMaxRowBytes) file::malformed();
  if (header_.names.size() == header_.width) release();
}

void LineJoiner::release() {
  released_ = true;
  out_.write(header_.head);
  for (const auto& [column, name] : header_.names) {
    if (!columns_.empty()) out_.write({&header_.separator, 1});
    out_.write(name);
    columns_.push_back(column);
  }
  out_.write(header_.tail);
  held_.drain([&](ByteView item) { add_row(item); });
}

void LineJoiner::add_row(ByteView item) {
  if (item.size() < 2) file::malformed();
  ByteView fields = item.subspan(2);
  const std::uint64_t number = take_varint(fields);
  if (number != number_) write_line();
  number_ = number;

  const std::size_t start = ends_.empty() ? 0 : ends_.back();
  if (item.size() > kMaxItemBytes - start || ends_.size() > table::kMaxColumns) file::malformed();
  if (items_.size() < start + item.size()) items_.resize(start + item.size());
  std::copy_n(item.data(), item.size(), items_.data() + start);
  ends_.push_back(start + item.size());
}

// The first fragment gives the head and the tail. It is that of the open columns, if the reader has it.
void LineJoiner::write_line() {
  if (ends_.empty()) return;
  line_.decode({items_.data(), ends_.front()});
  for (std::size_t i = 1; i < ends_.size(); ++i) {
    fragment_.decode({items_.data() + ends_[i - 1], ends_[i] - ends_[i - 1]});
    line_.cells.insert(line_.cells.end(), fragment_.cells.begin(), fragment_.cells.end());
    if (fragment_.width != line_.width || line_.cells.size() > line_.width) file::malformed();
  }
  if (ends_.size() > 1) {
    std::ranges::sort(line_.cells, {}, &FragmentCell::column);
    if (std::ranges::adjacent_find(line_.cells, {}, &FragmentCell::column) != line_.cells.end())
      file::malformed();
  }
  ends_.clear();
  out_.write(line_.head);
  write_cells(line_);
  out_.write(line_.tail);
}

void LineJoiner::write_cells(const Fragment& line) {
  bool is_first = true;
  const auto write_cell = [&](std::string_view written) {
    if (!std::exchange(is_first, false)) out_.write({&line.separator, 1});
    out_.write(written);
  };
  auto cell = line.cells.begin();
  if (line.type == ItemType::row_fragment) {
    for (const std::size_t column : columns_) {
      if (column >= line.width) break;
      const bool is_open = cell != line.cells.end() && cell->column == column;
      write_cell(is_open ? (cell++)->written : "");
    }
    // A cell must not come without its column's name, unless it lies past the header's end.
    if (cell != line.cells.end() && cell->column < header_.width) file::malformed();
  }
  for (; cell != line.cells.end(); ++cell) write_cell(cell->written);
}

}  // namespace latcrypt::archive
