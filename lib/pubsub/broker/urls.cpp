#include "pubsub/broker/urls.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::pubsub {
namespace {

// A % that is not followed by two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text[0] == '%' &&
                           std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

// A comma in a password cuts its URL in two, so a part without a scheme hides the parts before it.
std::string hosts_of(const std::vector<std::string>& urls) {
  std::vector<std::string> hosts;
  bool in_login = false;
  for (auto url = urls.rbegin(); url != urls.rend(); ++url) {
    const std::size_t at = url->rfind('@');
    if (!in_login) hosts.insert(hosts.begin(), url->substr(at + 1));
    in_login = (in_login || at != std::string::npos) && url->find("://") == std::string::npos;
  }
  return printable(join(hosts, ","));
}

}  // namespace

Urls::Urls(std::string_view list) {
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    servers.emplace_back(trim(list.substr(start, end - start)));
    // libnats would take an empty URL for its default.
    if (servers.back().empty()) refuse("the broker's URL is empty");
    start = end + 1;
  }
  hosts = hosts_of(servers);

  std::string shared;
  for (std::string& url : servers) {
    const std::size_t at = url.rfind('@');
    const std::size_t scheme = url.find("://");
    const std::size_t start = scheme < at ? scheme + 3 : 0;
    if (at == std::string::npos || at + 1 == url.size()) continue;
    const std::string own = url.substr(start, at - start);
    if (shared.empty()) shared = own;
    if (own == shared) {
      url.erase(start, at + 1 - start);
    } else if (own.find('%') != std::string::npos) {
      refuse("the broker's URLs have different logins; with a % in it, a login must be the first");
    }
  }
  const std::size_t colon = std::min(shared.find(':'), shared.size());
  login = {percent_decoded(shared.substr(0, colon)), percent_decoded(shared.erase(0, colon + 1))};
}

}  // namespace latcrypt::pubsub
