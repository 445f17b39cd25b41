#include "core/keyring.hpp"

#include <optional>

#include "core/archive_verbs.hpp"
#include "core/reading.hpp"
#include "core/scheme.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api {
namespace {

/// Returns how near a key came to opening a file, or 0 if no other key would fare better.
int nearness(const Error& refusal) {
  if (refusal.cause() == Cause::denied) return 3;
  if (refusal.cause() == Cause::authority) return 2;
  return refusal.cause() == Cause::request ? 1 : 0;
}

bool decrypts(const SecretKeyState& key) {
  try {
    key.expect_decrypting();
    return true;
  } catch (const Error&) {
    return false;
  }
}

void expect_addressed_to(const SecretKeyState& key, const Label& label, ReplaySource& in) {
  if (label.scheme != key.label.scheme)
    throw DetailedError(Cause::request, label.unwanted("a file for " + key.label.scheme).what(),
                        Reason::other_scheme);
  label.expect_from(key.label);
  in.rewind();
  file::Input input(in);
  file::Reader reader(input);
  key.expect_addressed(label, reader);
}

}  // namespace

std::size_t ReplaySource::read(ByteSpan buffer) {
  if (position_ < kept_.bytes().size()) {
    const std::size_t count = MemorySource(kept_.bytes().subspan(position_)).read(buffer);
    position_ += count;
    return count;
  }
  // A terminal reports its end only once.
  const std::size_t count = ended_ ? 0 : source_.read(buffer);
  ended_ = count == 0;
  if (keeping_) {
    kept_.write(buffer.first(count));
    position_ += count;
  }
  return count;
}

bool ReplaySource::seek_ahead(std::uint64_t count) {
  return !keeping_ && position_ == kept_.bytes().size() && file::try_seek_ahead(source_, count);
}

bool is_archive(ReplaySource& in) {
  in.rewind();
  const Kind kind = read_file(in, [](const Label& label, file::Reader& /*reader*/) { return label.kind; });
  in.rewind();
  return role_of(kind) == Role::archive;
}

std::vector<std::size_t> opening_keys(std::span<const SecretKey> keys, MasterKeys masters) {
  if (keys.empty()) throw Error(Cause::request, "no key was given");
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const SecretKeyState& key = keys[i].state();
    if ((masters == MasterKeys::taken && key.label.kind == Kind::master_key) || decrypts(key))
      indices.push_back(i);
  }
  if (indices.empty()) keys.front().state().expect_decrypting();
  return indices;
}

std::size_t choose_key(std::span<const SecretKey> keys, ReplaySource& in, MasterKeys masters) {
  const std::vector<std::size_t> indices = opening_keys(keys, masters);
  in.rewind();
  const std::size_t chosen = read_file(in, [&](const Label& label, file::Reader& /*reader*/) {
    label.expect(Role::ciphertext);
    std::optional<DetailedError> nearest;
    for (const std::size_t i : indices) {
      try {
        expect_addressed_to(keys[i].state(), label, in);
        return i;
      } catch (const Error& refusal) {
        if (indices.size() == 1 || nearness(refusal) == 0) throw;
        if (nearest && nearness(refusal) <= nearness(*nearest)) continue;
        const std::string& origin = keys[i].state().origin;
        nearest = DetailedError(refusal).saying(
            "none of the " + std::to_string(indices.size()) + " keys opens it; with " +
            (origin.empty() ? "the nearest" : origin) + ", " + refusal.what());
      }
    }
    throw DetailedError(*nearest);
  });
  in.rewind();
  return chosen;
}

}  // namespace latcrypt::api

namespace latcrypt {

Outline outline(Source& in) {
  return api::read_file(in, [](const api::Label& label, file::Reader& reader) {
    return Outline{std::string(name_of(label.kind)), label.scheme, reader.input().is_armor()};
  });
}

std::size_t find_key(std::span<const SecretKey> keys, Source& in) {
  api::ReplaySource start(in);
  return api::choose_key(keys, start);
}

void decrypt(Context& context, std::span<const SecretKey> keys, const DecryptSettings& settings, Source& in,
             Sink& out) {
  if (keys.size() == 1) return decrypt(context, keys.front(), settings, in, out);
  api::ReplaySource whole(in);
  if (api::is_archive(whole)) {
    whole.replay();
    return archive::open(context, keys, archive::open_settings(settings), whole, out);
  }
  const SecretKey& key = keys[api::choose_key(keys, whole)];
  context.engine().log(LogLevel::detail, api::named(in.name(), "opening it with " + key.state().origin));
  whole.replay();
  decrypt(context, key, settings, whole, out);
}

}  // namespace latcrypt
