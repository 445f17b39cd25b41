#include "base/declassify.hpp"

namespace latcrypt {

[[gnu::weak]] void declassify(const void* /*data*/, std::size_t /*size*/) noexcept {}

}  // namespace latcrypt
