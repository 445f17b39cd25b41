#include "keypolicy/policy_text.hpp"

#include <optional>

#include "core/policy.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::keypolicy {
namespace {

// Written out in full, a policy can be longer than it was typed.
constexpr std::size_t kMaxTextBytes = std::size_t{16} << 20U;

// A sound text may fail to compile once it is written out in full. The result is then empty.
std::optional<policy::Policy> compiled(const Schema& schema, const std::string& text) {
  try {
    return policy::Policy::compile(schema.state().schema, text);
  } catch (const Error& error) {
    if (error.cause() != Cause::request) throw;
    return std::nullopt;
  }
}

}  // namespace

PolicyText::PolicyText(const Policy& policy) : text_(policy.text()) {
  if (text_.size() > kMaxTextBytes)
    throw Error(Cause::request, "the policy is over 16 MiB long when written out");
}

PolicyText::PolicyText(file::Reader& reader)
    : text_(text_of(reader.read_compressed("policy", kMaxTextBytes))) {}

void PolicyText::write(file::Writer& writer) const { writer.add_compressed("policy", bytes_of(text_)); }

void PolicyText::describe(const Schema& schema, const std::function<bool(const policy::Policy&)>& is_the_keys,
                          file::Value& report) const {
  const std::optional<policy::Policy> meant = compiled(schema, text_);
  if (meant && !is_the_keys(*meant))
    throw Error(Cause::damaged, "damaged or forged: the key's policy is not the one that its text states");
  report.set("policy", text_).set("policy_checked", meant.has_value());
}

}  // namespace latcrypt::keypolicy
