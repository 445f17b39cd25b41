#include "pubsub/broker/names.hpp"

#include <array>

#include "base/text.hpp"
#include "pubsub/broker/urls.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::string_view kNameCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";

struct StoreNames {
  std::string_view stream;
  std::string_view subjects;
};
constexpr std::array<StoreNames, 3> kStores{
    {{"log", "log.*"}, {"pieces", "piece"}, {"cursors", "cursor.*.*"}}};

std::string checked(const std::string& name, const std::string& kind) {
  if (is_name(name)) return name;
  refuse(shown(name) + " cannot name a " + kind + "; use 1 to 64 letters, digits, - and _");
}

// Without a password, what precedes the @ is a token, which must not appear in a subject.
std::string client_of(const Broker& broker) {
  if (!broker.client.empty()) return checked(broker.client, "client");
  const Login login = Urls(broker.url).login;
  return !login.password.empty() && is_name(login.user) ? login.user : "anyone";
}

}  // namespace

bool is_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName &&
         name.find_first_not_of(kNameCharacters) == std::string_view::npos;
}

Names::Names(const Broker& broker)
    : channel_(checked(broker.channel, "channel")),
      client_(client_of(broker)),
      root_("latcrypt.v1." + channel_ + ".") {}

std::string Names::stream(Store store) const {
  return ("latcrypt_v1_" + channel_ + "_").append(kStores.at(static_cast<std::size_t>(store)).stream);
}

std::string Names::subjects(Store store) const {
  return root_ + std::string(kStores.at(static_cast<std::size_t>(store)).subjects);
}

std::string Names::log(const Digest& publisher) const {
  return root_ + "log." + to_hex(ByteView(publisher).first(2));
}

std::string Names::cursor(std::string_view client, const Digest& durable) const {
  return root_ + "cursor." + std::string(client) + "." + to_hex(durable);
}

std::string Names::inbox(std::string_view client) const { return root_ + "inbox." + std::string(client); }

}  // namespace latcrypt::pubsub
