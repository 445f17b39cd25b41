// These are the calls that ratios.py compares with, as a C++ program would make them. The library is the one
// that Python has loaded.
#include <functional>
#include <latcrypt/latcrypt.hpp>
#include <string>
#include <vector>

namespace {

using namespace latcrypt;
using Operation = std::function<void(Context&, Source&, Sink&)>;

Operation operation_named(const std::string& name, const std::string& key_path, ByteView extra) {
  if (name == "decrypt" || name == "sign" || name == "reencrypt") {
    const SecretKey key = SecretKey::load(FileSource(key_path));
    if (name == "sign") return [key](Context& c, Source& in, Sink& out) { gpv::sign(c, key, in, out); };
    if (name == "decrypt") return [key](Context& c, Source& in, Sink& out) { decrypt(c, key, in, out); };
    return [key](Context& c, Source& in, Sink& out) { pre::reencrypt(c, key, in, out); };
  }
  const PublicKey key = PublicKey::load(FileSource(key_path));
  if (name == "verify") {
    return [key, bytes = Bytes(extra.begin(), extra.end())](Context& c, Source& in, Sink&) {
      MemorySource signature(bytes);
      gpv::verify(c, key, in, signature);
    };
  }
  if (key.scheme() == "ibe")
    return [key](Context& c, Source& in, Sink& out) { ibe::encrypt(c, key, {"ana"}, in, out); };
  if (key.scheme() == "pre-bv")
    return [key](Context& c, Source& in, Sink& out) { pre::encrypt(c, key, in, out); };
  if (key.scheme() == "ipfe")
    return [key](Context& c, Source& in, Sink& out) { ipfe::encrypt(c, key, in, out); };
  if (key.scheme() == "cpabe") {
    return [key, policy = Policy::parse(key.schema(), "a and b")](Context& c, Source& in, Sink& out) {
      cpabe::encrypt(c, key, policy, in, out);
    };
  }
  return [key, attributes = Attributes{"a", "b", "c=false"}](Context& c, Source& in, Sink& out) {
    kpabe::encrypt(c, key, attributes, in, out);
  };
}

struct Case {
  Operation operation;
  Bytes input;
  Context context{{.backend = BackendChoice::cpu, .threads = 1}};
};

}  // namespace

extern "C" void* open_case(const char* name, const char* key_path, const char* input, std::size_t input_size,
                           const char* extra, std::size_t extra_size) {
  const ByteView bytes = bytes_of({input, input_size});
  return new Case{operation_named(name, key_path, bytes_of({extra, extra_size})),
                  {bytes.begin(), bytes.end()}};
}

extern "C" void run_case(void* opened, std::size_t count) {
  auto& [operation, input, context] = *static_cast<Case*>(opened);
  for (std::size_t i = 0; i < count; ++i) {
    MemorySource in(input);
    MemorySink out;
    operation(context, in, out);
  }
}

extern "C" void close_case(void* opened) { delete static_cast<Case*>(opened); }
