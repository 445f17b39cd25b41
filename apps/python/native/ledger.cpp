#include "latcrypt/ledger.hpp"

#include <cerrno>
#include <filesystem>

#include "keys.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::python {
namespace {

using OptionalText = std::optional<std::string>;

KeyRequest request_of(const std::optional<Policy>& policy, bool all, const std::optional<Texts>& attributes,
                      const OptionalText& identity, const OptionalText& holder) {
  KeyRequest request;
  if (policy) request.policy(*policy).all(all);
  if (attributes) request.attributes(*attributes);
  if (identity) request.identity(*identity);
  if (holder) request.holder(*holder);
  return request;
}

void remove_file(const std::string& path) {
  std::error_code failure;
  if (std::filesystem::is_regular_file(path, failure) &&
      !std::filesystem::remove(std::filesystem::canonical(path), failure)) {
    throw DetailedError(Cause::system, failure.message(), Reason::other, failure.value())
        .under(printable(path));
  }
}

// Both keys are written before any name changes. The public key of another authority goes first and the new
// one comes last, so a crash never leaves a public key whose secret key is gone.
void save_authority(const SecretKey& master, const PublicKey& published, std::optional<Ledger> ledger,
                    const std::tuple<nb::str, nb::str, nb::str>& paths, bool armor, bool overwrite,
                    const std::optional<nb::bytes>& passphrase) {
  const std::string key_path = path_of(std::get<0>(paths));
  const std::string public_path = path_of(std::get<1>(paths));
  const std::string ledger_path = path_of(std::get<2>(paths));
  const SecretSaveOptions options{.armor = armor, .passphrase = secret_of(passphrase)};
  released([&](Call&) {
    FileSink key_file = open_file(key_path, {.secret = true, .overwrite = overwrite}, master.kind());
    FileSink public_file = open_file(public_path, {.overwrite = overwrite, .durable = true});
    master.save(key_file, options);
    published.save(public_file, {.armor = armor});
    if (overwrite) remove_file(public_path);
    key_file.commit();
    try {
      if (ledger) ledger->move_to(ledger_path, overwrite);
    } catch (const Error&) {
      if (!overwrite) remove_file(key_path);
      throw;
    }
    if (!ledger && overwrite && Ledger::is_at(ledger_path)) remove_file(ledger_path);
    public_file.commit();
  });
}

auto rotate(const Ledger& ledger, const OptionalText& scheme, const std::optional<Schema>& schema) {
  RotateSettings settings;
  if (scheme) settings.scheme(*scheme);
  if (schema) settings.schema(*schema);
  return released([&](Call& call) {
    std::vector<std::pair<std::string, SecretKey>> keys;
    const Ledger next = ledger.rotate(
        call.context(), settings,
        [&](const IssuedKey& entry, const SecretKey& key) { keys.emplace_back(entry.json(), key); });
    return std::tuple(next.master_key(), next, std::move(keys));
  });
}

void bind_ledger_class(nb::module_& module) {
  nb::class_<Ledger>(module, "Ledger")
      .def("lock", [](const Ledger& ledger) { released([&](Call&) { ledger.lock(); }); })
      .def("unlock", &Ledger::unlock)
      .def("move_to",
           [](Ledger& ledger, nb::handle file) {
             const std::string path = path_of(file);
             released([&](Call&) { ledger.move_to(path); });
           })
      .def("public_key",
           [](const Ledger& ledger) { return released([&](Call&) { return ledger.public_key(); }); })
      .def("keys",
           [](const Ledger& ledger) {
             Texts lines;
             for (const IssuedKey& key : released([&](Call&) { return ledger.keys(); }))
               lines.push_back(key.json());
             return lines;
           })
      .def("serials_of",
           [](const Ledger& ledger, const std::string& holder) {
             return released([&](Call& call) { return ledger.serials_of(call.context(), holder); });
           })
      .def("adopt",
           [](Ledger& ledger, const PublicKey& key) {
             released([&](Call& call) { ledger.adopt(call.context(), key); });
           })
      .def("issue",
           [](Ledger& ledger, const KeyRequest& request) {
             return released([&](Call& call) { return ledger.issue(call.context(), request); });
           })
      .def("revoke",
           [](Ledger& ledger, const std::vector<std::uint32_t>& serials) {
             return released([&](Call&) { return ledger.revoke(serials); });
           })
      .def("rotate", rotate);
}

}  // namespace

void bind_ledger(nb::module_& module) {
  const nb::class_<KeyRequest> request(module, "KeyRequest");
  module.def("key_request", request_of);
  module.def("issue_unrecorded", [](const SecretKey& master, const KeyRequest& request) {
    return released([&](Call& call) { return issue_unrecorded(call.context(), master, request); });
  });

  bind_ledger_class(module);
  module.def("is_ledger", [](nb::handle path) { return Ledger::is_at(path_of(path)); });
  module.def("start_ledger",
             [](const SecretKey& master) { return released([&](Call&) { return Ledger::start(master); }); });
  module.def("open_ledger", [](const SecretKey& master, nb::handle file) {
    const std::string path = path_of(file);
    return released([&](Call& call) { return Ledger::open(call.context(), master, path); });
  });
  module.def("save_authority", save_authority);
}

}  // namespace latcrypt::python
