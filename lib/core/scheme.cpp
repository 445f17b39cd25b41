#include "core/scheme.hpp"

#include "core/reading.hpp"

namespace latcrypt::api {

void FileState::expect(std::string_view scheme, Kind kind) const {
  about(origin, [&] { label.expect(scheme, kind); });
}

void FileState::refuse(std::string_view wanted) const { throw named(origin, label.unwanted(wanted)); }

}  // namespace latcrypt::api
