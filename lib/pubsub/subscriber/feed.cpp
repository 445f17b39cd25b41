#include "pubsub/subscriber/feed.hpp"

#include "core/policy.hpp"
#include "core/reading.hpp"
#include "core/scheme.hpp"

namespace latcrypt::pubsub {
namespace {

ReceiveOptions over_schema_of(const SecretKey& key, ReceiveOptions options) {
  const Schema schema = key.public_key().schema();
  if (!options.where || options.where->state().schema.json() == schema.json()) return options;
  try {
    options.where = Policy::parse(schema, options.where->text());
  } catch (const Error& error) {
    throw api::named(
        key.state().origin,
        {Cause::request, std::string("the filter does not fit this key's schema: ") + error.what()});
  }
  return options;
}

}  // namespace

Feed::Feed(Context& context, const SecretKey& user, const Broker& broker, const ReceiveOptions& wanted,
           RetryPolicy retry, std::function<void()> before_wait)
    : key(user),
      options(over_schema_of(key, wanted)),
      client(broker, key, std::move(retry)),
      reader(context, key, options, client.names().channel(),
             [this, before_wait = std::move(before_wait)](const Request& request) {
               before_wait();
               const Response answer = client.ask(request);
               return Bytes(answer.body.begin(), answer.body.end());
             }) {}

}  // namespace latcrypt::pubsub
