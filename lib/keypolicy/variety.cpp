#include "keypolicy/variety.hpp"

#include <map>

#include "base/text.hpp"

namespace latcrypt::keypolicy {
namespace {

constexpr std::size_t kMostNamed = 3;

}  // namespace

std::string describe_variety(const policy::Schema& schema, const std::set<policy::Record>& records) {
  std::multimap<std::size_t, const policy::Attribute*, std::greater<>> by_variety;
  for (const policy::Attribute& attribute : schema.attributes()) {
    const auto index = static_cast<std::size_t>(&attribute - schema.attributes().data());
    std::set<std::pair<policy::Codes, std::vector<policy::Text>>> distinct;
    for (const policy::Record& record : records) {
      std::vector<policy::Text> texts = record.texts;
      std::erase_if(texts, [&](const policy::Text& text) { return text.attribute != index; });
      distinct.emplace(attribute.bits() == 0 ? policy::Codes() : attribute.load(record.wires),
                       std::move(texts));
    }
    by_variety.emplace(distinct.size(), &attribute);
  }
  std::vector<std::string> named;
  for (const auto& [variety, attribute] : by_variety) {
    if (named.empty() || (variety > 1 && named.size() < kMostNamed))
      named.push_back(shown(attribute->name) + " has " + std::to_string(variety) + " values");
  }
  const policy::Attribute& finest = *by_variety.begin()->second;
  const std::string name = shown(finest.name);
  const std::string causes = join(named, ", ");
  if (!finest.scale) return causes + "; use a schema in which " + name + " has fewer values or is left out";
  return causes + "; give " + name + " a wider step in the schema" +
         (finest.round_down ? "" : R"( with "round": "down")");
}

}  // namespace latcrypt::keypolicy
