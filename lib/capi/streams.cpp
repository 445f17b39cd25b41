#include <cerrno>
#include <climits>

#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "latcrypt/overwrite.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

namespace {

class CallbackSource final : public Source {
 public:
  CallbackSource(latcrypt_read_fn callback, void* user) : callback_(callback), user_(user) {}

  std::size_t read(ByteSpan buffer) override {
    if (buffer.empty()) return 0;
    const std::ptrdiff_t count = callback_(user_, buffer.data(), buffer.size());
    if (count < 0) callback_failed("reads", count < -INT_MAX ? EIO : static_cast<int>(-count));
    if (static_cast<std::size_t>(count) > buffer.size())
      refuse("the callback that reads claims more bytes than fit");
    return static_cast<std::size_t>(count);
  }

 private:
  latcrypt_read_fn callback_;
  void* user_;
};

class CallbackSink final : public Sink {
 public:
  CallbackSink(latcrypt_write_fn callback, void* user) : callback_(callback), user_(user) {}

  void write(ByteView bytes) override {
    if (bytes.empty()) return;
    if (const int code = callback_(user_, bytes.data(), bytes.size()); code != 0)
      callback_failed("writes", code);
  }

 private:
  latcrypt_write_fn callback_;
  void* user_;
};

}  // namespace

std::size_t latcrypt_source::read(ByteSpan buffer) {
  is_used = true;
  return value->read(buffer);
}

bool latcrypt_source::seek_ahead(std::uint64_t count) {
  is_used = true;
  auto* file = dynamic_cast<FileSource*>(value.get());
  return file != nullptr && file->seek_ahead(count);
}

latcrypt_status latcrypt_source_callback(latcrypt_context* context, latcrypt_read_fn callback, void* user,
                                         latcrypt_source** source) {
  return making(context, source, [&](Context&) {
    return std::make_unique<CallbackSource>(required(callback, "the callback"), user);
  });
}

latcrypt_status latcrypt_source_memory(latcrypt_context* context, const void* bytes, size_t size,
                                       latcrypt_source** source) {
  return making(context, source, [&](Context&) {
    if (size != 0) required(bytes, "the memory");
    return std::make_unique<MemorySource>(ByteView(static_cast<const std::uint8_t*>(bytes), size));
  });
}

latcrypt_status latcrypt_source_file(latcrypt_context* context, const char* path, latcrypt_source** source) {
  return making(context, source,
                [&](Context&) { return std::make_unique<FileSource>(required(path, "the path")); });
}

void latcrypt_source_free(latcrypt_source* source) { delete source; }

latcrypt_status latcrypt_sink_callback(latcrypt_context* context, latcrypt_write_fn callback, void* user,
                                       latcrypt_sink** sink) {
  return making(context, sink, [&](Context&) {
    return std::make_unique<CallbackSink>(required(callback, "the callback"), user);
  });
}

latcrypt_status latcrypt_sink_memory(latcrypt_context* context, latcrypt_sink** sink) {
  return making(context, sink, [](Context&) { return std::make_unique<MemorySink>(); });
}

latcrypt_status latcrypt_sink_file(latcrypt_context* context, const char* path, unsigned flags,
                                   latcrypt_sink** sink) {
  return making(context, sink, [&](Context&) {
    expect_only(flags, LATCRYPT_OVERWRITE | LATCRYPT_SECRET);
    const FileOptions options{.secret = (flags & LATCRYPT_SECRET) != 0,
                              .overwrite = (flags & LATCRYPT_OVERWRITE) != 0};
    auto file = std::make_unique<FileSink>(required(path, "the path"), options);
    // Only the commit knows whether a secret file has been given a key.
    if (!options.secret) refuse_to_lose_secret(*file, path, "");
    return latcrypt_sink{std::move(file), !options.secret, path};
  });
}

latcrypt_status latcrypt_sink_commit(latcrypt_context* context, latcrypt_sink* sink) {
  return writing(context, sink, [&](Context&, Sink& out) {
    if (auto* file = dynamic_cast<FileSink*>(&out)) {
      refuse_to_lose_secret(*file, sink->path, sink->key_kind);
      file->commit();
    }
    sink->state = latcrypt_sink::State::committed;
  });
}

latcrypt_status latcrypt_sink_bytes(latcrypt_context* context, const latcrypt_sink* sink, const void** bytes,
                                    size_t* size) {
  if (bytes != nullptr) *bytes = nullptr;
  if (size != nullptr) *size = 0;
  return guarded(context, [&](Context&) {
    required(bytes, "the place for the bytes");
    required(size, "the place for the size");
    const auto* memory = dynamic_cast<const MemorySink*>(required(sink, "the sink")->value.get());
    if (memory == nullptr) refuse("only a memory sink keeps its bytes");
    if (sink->state != latcrypt_sink::State::committed) expect_open(sink);
    // memcpy() and its like take no null pointer, even for no bytes.
    *bytes = memory->bytes().empty() ? static_cast<const void*>("") : memory->bytes().data();
    *size = memory->bytes().size();
  });
}

void latcrypt_sink_free(latcrypt_sink* sink) { delete sink; }
