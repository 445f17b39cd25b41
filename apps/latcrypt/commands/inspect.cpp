#include "latcrypt/inspect.hpp"

#include "files/output.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal,urgent -o audit
latcrypt inspect --json audit.pub
echo 'All in order.' | latcrypt encrypt -p audit.pub -A legal -o audit.lc
latcrypt inspect -p audit.pub audit.lc
)";

void run(Session& session) {
  InspectOptions options;
  if (session.args().has(kPublicKey)) options.public_key = session.public_key();
  const Report report = inspect(session.open_operand(), options);
  Output out(session, Content::plain);
  out.write(bytes_of(session.args().has(kJson) ? report.json : report.text));
  out.commit();
}

}  // namespace

Command inspect_command() {
  return {.name = "inspect",
          .summary = "Describe any latcrypt file, without showing a secret",
          .operands = {"[FILE]", 1},
          .flags = {kPublicKey.with_help("Name the attributes, by this public key's schema"), kJson, kOutput},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
