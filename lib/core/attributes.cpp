#include "latcrypt/attributes.hpp"

#include "latcrypt/error.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt {

Attribute::Attribute(std::string_view name, std::string_view value) : entry_(name) {
  if (name.find('=') != std::string_view::npos)
    throw Error(Cause::request, "'" + printable(name) + "' is no attribute's name, as it holds '='");
  entry_.append("=").append(value);
}

}  // namespace latcrypt
