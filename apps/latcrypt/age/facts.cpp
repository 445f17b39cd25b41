#include "age/facts.hpp"

#include <algorithm>

#include "latcrypt/inspect.hpp"
#include "latcrypt/kpabe.hpp"

namespace latcrypt::cli::age {

Facts Facts::of(Source& in) {
  // The report indents whatever users have named, and escapes its line ends, so none of it is taken for a
  // fact.
  const std::string report = '\n' + inspect(in).text;
  const auto fact = [&](const std::string& name) {
    const std::string label = '\n' + name + ": ";
    const std::size_t found = report.find(label);
    if (found == std::string::npos) return std::string();
    const std::size_t start = found + label.size();
    return report.substr(start, report.find('\n', start) - start);
  };
  return {fact("kind"), fact("scheme"), fact("authority"),
          static_cast<std::uint32_t>(std::stoul('0' + fact("revision")))};
}

bool is_served(std::string_view scheme) {
  return scheme == "cpabe" || scheme == "ibe" || std::ranges::count(kpabe::schemes(), scheme) != 0;
}

}  // namespace latcrypt::cli::age
