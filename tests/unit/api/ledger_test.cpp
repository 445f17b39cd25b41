#include <catch2/catch.hpp>
#include <filesystem>
#include <thread>

#include "latcrypt/latcrypt.hpp"
#include "support/checks.hpp"

namespace latcrypt {
namespace {

struct LedgerOffice {
  Context context;
  Schema schema = Schema::of_bools({"hr"});
  SecretKey master = kpabe::setup_scheme(context, "kpabe-compact", schema).secret_key;
  Ledger ledger = Ledger::start(master);
  KeyRequest request = KeyRequest().policy(Policy::parse(schema, "hr"));
  std::string folder = std::filesystem::temp_directory_path() / "latcrypt-XXXXXX";
  std::string path;

  LedgerOffice() {
    REQUIRE(mkdtemp(folder.data()) != nullptr);
    path = folder + "/org.ledger";
  }
  ~LedgerOffice() { std::filesystem::remove_all(folder); }
};

}  // namespace

TEST_CASE_METHOD(LedgerOffice, "a ledger goes from memory to a file, which threads and handles share") {
  ledger.issue(context, request.holder("first"));
  ledger.move_to(path);
  const Ledger other = Ledger::open(context, master, path);
  {
    std::vector<std::jthread> threads;
    for (Ledger handle : {ledger, ledger, other}) {
      threads.emplace_back([this, handle]() mutable {
        Context own;
        handle.issue(own, request);
      });
    }
  }
  CHECK(revoked_serials(ledger.revoke({3})) == std::vector<std::uint32_t>{3});
  CHECK(other.serials_of(context, "first") == std::vector<std::uint32_t>{0, 1, 2, 3});
  CHECK(other.public_key().fingerprint() == ledger.public_key().fingerprint());
}

TEST_CASE_METHOD(LedgerOffice, "no second ledger numbers the keys of one authority") {
  ledger.move_to(path);
  std::filesystem::copy_file(path, folder + "/backup");
  ledger.issue(context, request);
  CHECK(test::failure_of([&] { issue_unrecorded(context, master, request); }) == Cause::request);

  FileSink saved(folder + "/org.key");
  master.save(saved);
  saved.commit();
  CHECK(test::failure_of([&] { Ledger::start(SecretKey::load(FileSource(folder + "/org.key"))); }) ==
        Cause::request);

  std::filesystem::rename(folder + "/backup", path);
  CHECK(test::failure_of([&] { ledger.issue(context, request); }) == Cause::damaged);
}

TEST_CASE_METHOD(LedgerOffice, "a request for another scheme's key is refused, and spends no serial") {
  CHECK(test::failure_of([&] { ledger.issue(context, KeyRequest()); }) == Cause::request);
  CHECK(test::failure_of([&] { ledger.issue(context, KeyRequest(request).identity("ana")); }) ==
        Cause::request);
  CHECK(ledger.keys().empty());
}

}  // namespace latcrypt
