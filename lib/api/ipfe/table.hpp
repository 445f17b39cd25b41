#pragma once

#include <cstdint>
#include <string>

#include "api/ipfe/params.hpp"
#include "core/engine.hpp"
#include "latcrypt/ipfe.hpp"

namespace latcrypt::api::ipfe {

// Errors about a table begin with its name.

/// Passes on the warning that RowBlocks::note_width() left in the header of the ciphertext `name`.
void warn_of_width(const Engine& engine, const std::string& name, const file::Value& header,
                   std::size_t length);

/// Returns the vectors of a table, one after the other. There must be from 1 to `most`.
std::vector<std::int64_t> read_vectors(const Engine& engine, Source& in, const Layout& layout,
                                       const math::TableOptions& options, math::LabelColumn label,
                                       std::size_t most);

/// Reads the rows of a table, as the scheme takes them.
class RowBlocks {
 public:
  RowBlocks(Source& in, const Params& params, const math::TableOptions& options, math::LabelColumn label);

  /// Returns up to n rows, norms included, column after column. It is empty at the end.
  Secret<std::int64_t> next();
  /// After the first block, this tells the ciphertext's readers, in its header, if a column may be a label.
  void note_width(file::Value& header) const;
  /// After the last block, this warns of what was accepted, but may be a mistake.
  void warn(const Engine& engine) const;

 private:
  void append_norm(rows::Row& row) const;

  std::string name_;
  const Params& params_;
  rows::Reader reader_;
  Secret<std::int64_t> entries_;
  std::size_t rows_ = 0;
};

}  // namespace latcrypt::api::ipfe
