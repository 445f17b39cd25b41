#include "age/facts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "latcrypt/inspect.hpp"
#include "latcrypt/kpabe.hpp"

namespace latcrypt::cli::age {

Facts Facts::of(Source& in) {
  const auto report = nlohmann::json::parse(inspect(in).json);
  return {report.value("kind", ""), report.value("scheme", ""), report.value("authority", ""),
          report.value("revision", std::uint32_t{0})};
}

bool is_served(std::string_view scheme) {
  return scheme == "cpabe" || scheme == "ibe" || std::ranges::count(kpabe::schemes(), scheme) != 0;
}

}  // namespace latcrypt::cli::age
