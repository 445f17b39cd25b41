#include "latcrypt/gpv.hpp"

#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::string_view kSetupExamples = R"(
# Signatures.
latcrypt setup gpv -o signer
)";

KeyPair setup(Session& session) { return gpv::setup(session.context()); }

}  // namespace

Scheme gpv_scheme() {
  return {.name = "gpv", .summary = "Signatures, for sign and verify", .setup = {{}, kSetupExamples, setup}};
}

}  // namespace latcrypt::cli
