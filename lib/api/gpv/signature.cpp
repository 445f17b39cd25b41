#include "api/gpv/signature.hpp"

#include <algorithm>

namespace latcrypt::api::gpv {

Signature Signature::read(const Label& label, file::Reader& reader) {
  label.expect(kScheme, Kind::signature);
  only_params(label.params, params_value());
  // Nothing signs the header, so it may hold no field but those that verification checks.
  if (label.authority ||
      file::Value(reader.header()).erase("sections").canonical() != label.header().canonical()) {
    throw Error(Cause::damaged, "damaged or forged: the signature's header has an unknown field");
  }
  Signature signature{{}, reader.read("signature", sizeof(salt) + math::Params::standard().vector_bytes())};
  reader.finish();
  reader.input().expect_end();
  std::ranges::copy(ByteView(signature.vector).last(sizeof(salt)), signature.salt.begin());
  signature.vector.resize(math::Params::standard().vector_bytes());
  return signature;
}

void Signature::write(const Label& key, Sink& sink, bool armor) const {
  Bytes content = vector;
  content.insert(content.end(), salt.begin(), salt.end());
  file::Writer writer(key.as(Kind::signature).header());
  writer.add("signature", content);
  writer.save(sink, armor);
}

}  // namespace latcrypt::api::gpv
