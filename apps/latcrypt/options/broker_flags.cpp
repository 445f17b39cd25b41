#include "options/broker_flags.hpp"

#include <cstdlib>

namespace latcrypt::cli {
namespace {

constexpr Flag kChannel{"--channel", "NAME", "Channels share nothing (default: default)"};
constexpr Flag kClient{"--client", "NAME", "Our name in the broker's permissions (default: the URL's user)"};
constexpr Flag kTlsCa{"--tls-ca", "FILE", "Use TLS, and trust only this certificate authority"};
constexpr Flag kTlsCert{"--tls-cert", "FILE", "Our TLS certificate"};
constexpr Flag kTlsKey{"--tls-key", "FILE", "Its private key"};
constexpr Flag kCreds{"--creds", "FILE", "A NATS credentials file"};

constexpr const char* kStartProxy = R"(
latcrypt setup kpabe --attributes hr,legal,urgent -o org
latcrypt keygen -k org.key --policy 'legal or hr and urgent' -o ana.key
mkfifo url
latcrypt proxy --store store --port 0 > url &
read -r LATCRYPT_BROKER < url
export LATCRYPT_BROKER)";

}  // namespace

std::vector<Flag> with_broker_flags(std::vector<Flag> own) {
  own.insert(own.end(), {kBroker, kChannel, kClient, kTlsCa, kTlsCert, kTlsKey, kCreds});
  return own;
}

pubsub::Broker read_broker(const Arguments& args) {
  const pubsub::Broker usual;
  const char* variable = std::getenv("LATCRYPT_BROKER");
  if (args.has(kTlsCert) != args.has(kTlsKey)) args.misused("--tls-cert and --tls-key go together");
  return {.url = args.value_or(kBroker, variable != nullptr && *variable != '\0' ? variable : usual.url),
          .channel = args.value_or(kChannel, usual.channel),
          .client = args.value_or(kClient, ""),
          .tls_ca = args.value_or(kTlsCa, ""),
          .tls_cert = args.value_or(kTlsCert, ""),
          .tls_key = args.value_or(kTlsKey, ""),
          .credentials = args.value_or(kCreds, "")};
}

std::string examples_with_proxy(std::string_view commands) {
  return std::string(kStartProxy).append(commands) + "kill $!\n";
}

}  // namespace latcrypt::cli
