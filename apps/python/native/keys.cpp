#include "keys.hpp"

#include "latcrypt/inference.hpp"
#include "latcrypt/inspect.hpp"
#include "latcrypt/keyring.hpp"

namespace latcrypt::python {
namespace {

/// Keeps what is read until rewind(), so that a pipe's header can be read twice.
class Rewindable final : public Source {
 public:
  explicit Rewindable(Source& in) : in_(in) {}

  void rewind() { again_.emplace(start_.bytes()); }
  [[nodiscard]] std::string name() const override { return in_.name(); }

  std::size_t read(ByteSpan buffer) override {
    if (const std::size_t count = again_ ? again_->read(buffer) : 0) return count;
    const std::size_t count = in_.read(buffer);
    if (!again_) start_.write(buffer.first(count));
    return count;
  }

 private:
  Source& in_;
  MemorySink start_;
  std::optional<MemorySource> again_;
};

nb::object load_key(nb::handle source, const std::optional<nb::bytes>& passphrase) {
  Input in(source);
  const std::optional<SecretBytes> secret = secret_of(passphrase);
  LoadOptions options;
  if (secret) options.passphrase = [&] { return *secret; };
  std::optional<PublicKey> public_key;
  std::optional<SecretKey> secret_key;
  released([&](Call&) {
    Rewindable file(in.open());
    const bool is_public = outline(file).kind == "public-key";
    file.rewind();
    if (is_public) {
      public_key = PublicKey::load(file);
    } else {
      secret_key = SecretKey::load(file, options);
    }
  });
  return public_key ? nb::cast(*public_key) : nb::cast(*secret_key);
}

nb::object save_public(const PublicKey& key, const Target& sink, bool armor, bool overwrite) {
  Output out(sink);
  released([&](Call&) {
    key.save(out.open({.overwrite = overwrite, .durable = true}), {.armor = armor});
    out.commit();
  });
  return out.result();
}

nb::object save_secret(const SecretKey& key, const Target& sink, bool armor, bool overwrite,
                       const std::optional<nb::bytes>& passphrase) {
  Output out(sink);
  const SecretSaveOptions options{.armor = armor, .passphrase = secret_of(passphrase)};
  released([&](Call&) {
    key.save(out.open({.secret = true, .overwrite = overwrite}, key.kind()), options);
    out.commit();
  });
  return out.result();
}

Policy parse_policy(const Schema& schema, const std::string& text, const Texts& grant) {
  Policy policy = released([&](Call&) { return Policy::parse(schema, text).granting(grant); });
  report(policy.warnings());
  return policy;
}

void bind_descriptions(nb::module_& module) {
  module.def("inspect", [](nb::handle source, const std::optional<PublicKey>& key) {
    Input in(source);
    InspectOptions options;
    options.public_key = key;
    return released([&](Call&) { return inspect(in.open(), options).json; });
  });
  module.def("inspect_secret", [](const SecretKey& key) {
    return released([&](Call&) {
      MemorySink saved;
      key.save(saved);
      MemorySource in(saved.bytes());
      return inspect(in).json;
    });
  });
  module.def("is_armored", [](nb::handle source) {
    Input in(source);
    return released([&](Call&) { return outline(in.open()).armor; });
  });
  module.def("explain", [](const PublicKey& key, const Policy& policy) {
    return released([&](Call&) { return explain(key, policy).json; });
  });
  module.def("infer_schema", [](nb::handle source, const Texts& columns, const Texts& text,
                                const std::optional<std::string>& order) {
    Input in(source);
    InferenceSettings settings;
    if (!columns.empty()) settings.columns(columns);
    if (!text.empty()) settings.text_columns(text);
    if (order) settings.date_order(*order);
    return released([&](Call& call) { return infer_schema(call.context(), settings, in.open()).schema; });
  });
}

}  // namespace

std::optional<SecretBytes> secret_of(const std::optional<nb::bytes>& passphrase) {
  if (!passphrase) return std::nullopt;
  const ByteView bytes = bytes_of({passphrase->c_str(), passphrase->size()});
  return SecretBytes(bytes.begin(), bytes.end());
}

void bind_keys(nb::module_& module) {
  nb::class_<Schema>(module, "Schema").def("json", &Schema::json);
  module.def("load_schema", [](nb::handle source) {
    Input in(source);
    return released([&](Call&) { return Schema::load(in.open()); });
  });
  const nb::class_<Policy> policy(module, "Policy");
  module.def("parse_policy", parse_policy);

  nb::class_<PublicKey>(module, "PublicKey")
      .def("scheme", &PublicKey::scheme)
      .def("fingerprint", &PublicKey::fingerprint)
      .def("schema", &PublicKey::schema)
      .def("save", save_public);
  nb::class_<SecretKey>(module, "SecretKey")
      .def("scheme", &SecretKey::scheme)
      .def("kind", &SecretKey::kind)
      .def("public_key",
           [](const SecretKey& key) { return released([&](Call&) { return key.public_key(); }); })
      .def("save", save_secret);
  module.def("load", load_key);
  bind_descriptions(module);
}

}  // namespace latcrypt::python
