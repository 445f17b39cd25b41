#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "latcrypt/handle.hpp"

// A public class of settings is a Handle to a struct of fields that only the library sees, so it can gain a
// field without breaking compiled programs.
namespace latcrypt::api {

/// The body of a setter. Copies of `settings` keep the fields that they had.
template <class Settings, class Fields, class Field>
Settings& set_field(Settings& settings, Field Fields::*field, std::type_identity_t<Field> value) {
  auto fields = std::make_shared<Fields>(settings.state());
  (*fields).*field = std::move(value);
  static_cast<Handle<Fields>&>(settings) = Handle<Fields>(std::move(fields));
  return settings;
}

}  // namespace latcrypt::api
