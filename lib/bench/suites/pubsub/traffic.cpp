#include "bench/suites/pubsub/traffic.hpp"

#include <cstring>
#include <numeric>
#include <thread>

#include "latcrypt/kpabe.hpp"
#include "pubsub/broker/connection.hpp"

namespace latcrypt::bench {
namespace {

using namespace std::chrono_literals;
using pubsub::Connection;
using pubsub::Owned;

constexpr std::uint8_t kFiller = 0x5A;

struct JetStream {
  explicit JetStream(const pubsub::Broker& broker) : connection(broker, pubsub::Writes::joined) {
    jsOptions options;
    LIBNATS(jsOptions_Init)(&options);
    options.Wait = 60000;
    options.PublishAsync.MaxPending = 4096;
    options.PublishAsync.StallWait = 60000;
    jsCtx* created = nullptr;
    connection.check(LIBNATS(natsConnection_JetStream)(&created, connection.handle(), &options));
    context.reset(created);
  }

  Connection connection;
  Owned<jsCtx> context{nullptr, LIBNATS(jsCtx_Destroy)};
};

class PlainRoute final : public Route {
 public:
  PlainRoute(const pubsub::Broker& broker, Tally& tally) : tally_(tally), publisher_(broker) {
    const std::string all = "plain." + broker.channel + ".*";
    const char* subjects = all.c_str();
    jsStreamConfig config;
    LIBNATS(jsStreamConfig_Init)(&config);
    config.Name = broker.channel.c_str();
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    publisher_.connection.check(
        LIBNATS(js_AddStream)(nullptr, publisher_.context.get(), &config, nullptr, nullptr));
    for (std::size_t reader = 0; reader < tally.readers(); ++reader) {
      subjects_.push_back("plain." + broker.channel + "." + std::to_string(reader));
      readers_.emplace_back(
          [this, broker, reader](const std::stop_token& stop) { read(broker, reader, stop); });
    }
  }
  ~PlainRoute() override {
    for (std::jthread& reader : readers_) reader.request_stop();
  }

  void send(std::size_t count) override {
    for (; count != 0; --count) {
      const auto [reader, message] = tally_.next();
      publisher_.connection.check(LIBNATS(js_PublishAsync)(publisher_.context.get(),
                                                           subjects_[reader].c_str(), message.data(),
                                                           static_cast<int>(message.size()), nullptr));
    }
    publisher_.connection.check(LIBNATS(natsConnection_Flush)(publisher_.connection.handle()));
    publisher_.connection.check(LIBNATS(js_PublishAsyncComplete)(publisher_.context.get(), nullptr));
  }

 private:
  void read(const pubsub::Broker& broker, std::size_t reader, const std::stop_token& stop) try {
    const JetStream stream(broker);
    const std::string subject = "plain." + broker.channel + "." + std::to_string(reader);
    jsSubOptions options;
    LIBNATS(jsSubOptions_Init)(&options);
    options.Ordered = true;
    natsSubscription* created = nullptr;
    stream.connection.check(LIBNATS(js_SubscribeSync)(&created, stream.context.get(), subject.c_str(),
                                                      nullptr, &options, nullptr));
    const Owned<natsSubscription> subscription(created, LIBNATS(natsSubscription_Destroy));
    while (!stop.stop_requested()) {
      natsMsg* message = nullptr;
      if (LIBNATS(natsSubscription_NextMsg)(&message, created, 100) == NATS_OK)
        tally_.receive(reader, pubsub::Packet(message).bytes());
    }
  } catch (const Error&) {
    tally_.fail();
  }

  Tally& tally_;
  JetStream publisher_;
  std::vector<std::string> subjects_;
  std::vector<std::jthread> readers_;
};

class EncryptedRoute final : public Route {
 public:
  EncryptedRoute(const pubsub::Broker& broker, const KeyPair& authority, Tally& tally)
      : tally_(tally), publisher_(context_, authority.public_key, broker) {
    start(proxy_, [broker](Context& context, const pubsub::Control& control) {
      pubsub::run_proxy(context, broker, {}, control);
    });
    for (std::size_t reader = 0; reader < tally.readers(); ++reader) {
      attributes_.push_back({"reader=" + std::to_string(reader)});
      const Policy policy = Policy::parse(authority.public_key.schema(), attributes_.back().front());
      const SecretKey key = kpabe::keygen(context_, authority.secret_key, policy);
      start(readers_.emplace_back(), [&tally, broker, key, reader](Context& context,
                                                                   const pubsub::Control& control) {
        const auto take = [&](const pubsub::Message& message) { tally.receive(reader, message.content); };
        pubsub::subscribe(context, key, broker, {.since = std::chrono::system_clock::time_point()}, {take},
                          control);
      });
    }
  }
  ~EncryptedRoute() override {
    for (std::jthread& reader : readers_) reader.request_stop();
  }

  void send(std::size_t count) override {
    for (; count != 0; --count) {
      const auto [reader, message] = tally_.next();
      MemorySource in(message);
      publisher_.publish(attributes_[reader], in);
    }
    publisher_.flush();
  }

 private:
  template <class Work>
  void start(std::jthread& thread, const Work& work) {
    thread = std::jthread([this, work](const std::stop_token& stop) {
      try {
        Context context({BackendChoice::cpu, 1});
        work(context, {.stop = [&] { return stop.stop_requested(); }});
      } catch (const Error&) {
        tally_.fail();
      }
    });
  }

  Tally& tally_;
  Context context_{{BackendChoice::cpu}};
  pubsub::Publisher publisher_;
  std::vector<Attributes> attributes_;
  std::jthread proxy_;
  std::vector<std::jthread> readers_;
};

}  // namespace

Tally::Tally(std::size_t readers) : message_(kMessageBytes, kFiller), expected_(readers) {
  std::iota(expected_.begin(), expected_.end(), 0);
}

std::pair<std::size_t, ByteView> Tally::next() {
  std::memcpy(message_.data(), &sent_, sizeof sent_);
  return {sent_++ % readers(), message_};
}

void Tally::receive(std::size_t reader, ByteView message) {
  static const Bytes filler(kMessageBytes - sizeof sent_, kFiller);
  if (message.size() != kMessageBytes || std::memcmp(message.data(), &expected_[reader], sizeof sent_) != 0 ||
      !std::ranges::equal(message.last(filler.size()), filler)) {
    return fail();
  }
  expected_[reader] += readers();
  const std::lock_guard lock(mutex_);
  if (++received_ == awaited_) arrived_.notify_one();
}

void Tally::fail() {
  const std::lock_guard lock(mutex_);
  sound_ = false;
  arrived_.notify_one();
}

void Tally::wait() {
  std::unique_lock lock(mutex_);
  awaited_ = sent_;
  if (!arrived_.wait_for(lock, 120s, [&] { return !sound_ || received_ >= awaited_; })) sound_ = false;
}

bool Tally::sound() {
  const std::lock_guard lock(mutex_);
  return sound_ && received_ == sent_;
}

std::unique_ptr<Route> plain_route(const pubsub::Broker& broker, Tally& tally) {
  return std::make_unique<PlainRoute>(broker, tally);
}

std::unique_ptr<Route> encrypted_route(const pubsub::Broker& broker, const KeyPair& authority, Tally& tally) {
  return std::make_unique<EncryptedRoute>(broker, authority, tally);
}

KeyPair traffic_authority() {
  Context context({BackendChoice::cpu});
  return kpabe::setup(
      context,
      Schema::parse(R"({"attributes": [{"name": "reader", "type": "number", "min": 0, "max": 99}]})"));
}

}  // namespace latcrypt::bench
