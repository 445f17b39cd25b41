#include "files/output.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal -o shape
latcrypt schema -p shape.pub
)";

void run(Session& session) {
  const Schema schema = session.public_key().schema();
  Output out(session, Content::plain);
  out.write(bytes_of(schema.json() + "\n"));
  out.commit();
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the schema of a public key, as JSON that setup takes",
          .flags = {kPublicKey, kOutput},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
