#pragma once

#include "api/gpv/keys.hpp"

namespace latcrypt::api::gpv {

struct Signature {
  math::Salt salt;
  Bytes vector;

  /// Reads to the end of the file.
  static Signature read(const Label& label, file::Reader& reader);
  void write(const Label& key, Sink& sink, bool armor) const;
};

}  // namespace latcrypt::api::gpv
