#include "api/cpabe/clauses.hpp"

#include <algorithm>

#include "core/policy.hpp"

namespace latcrypt::api::cpabe {
namespace {

using file::Value;
using policy::Clause;

constexpr std::string_view kClauses = "clauses";

}  // namespace

Readers readers_of(const math::Params& params, const std::vector<Clause>& clauses) {
  Readers readers{kClauses, {}, {}};
  for (const Clause& clause : clauses) {
    readers.encoded.insert(readers.encoded.end(), clause.begin(), clause.end());
    readers.slot_bytes.push_back(params.slot_bytes(clause));
  }
  return readers;
}

Readers readers_of(const Public& key, const std::vector<Clause>& clauses) {
  Readers readers = readers_of(key.params(), clauses);
  readers.audience = ForClauses{key.schema(), readers.encoded};
  return readers;
}

std::vector<Clause> read_clauses(file::Reader& reader, const math::Params& params) {
  const Bytes all = read_up_to(reader, kClauses, policy::kMaxClauses * params.bits);
  if (all.empty() || all.size() % params.bits != 0 || std::ranges::max(all) > policy::kFree) {
    throw Error(Cause::damaged, "damaged: its clauses are not valid");
  }
  std::vector<Clause> clauses;
  for (const std::uint8_t* at = all.data(); at != all.data() + all.size(); at += params.bits) {
    clauses.emplace_back(at, at + params.bits);
  }
  return clauses;
}

std::vector<Clause> clauses_of(const Public& key, const Policy& policy) {
  auto clauses = policy::cover(key.schema().state().schema, compiled_over(key.schema(), policy).diagram);
  if (!clauses) {
    throw Error(
        Cause::request,
        "the policy takes over 256 clauses, each a whole encapsulation in the file, or too long to find "
        "them; an 'and' multiplies the clauses of its parts, so use fewer ranges, 'or's and 'K of's under "
        "one, or use "
        "kpabe");
  }
  return std::move(*clauses);
}

void encrypt_for(Engine& engine, const Public& key, const std::vector<Clause>& clauses, Source& in, Sink& out,
                 const EncryptSettings& settings) {
  const auto backend = engine.backend(clauses_work(key.params(), clauses.size()));
  const auto expanded = key.on(backend);
  const auto fill = [&](std::size_t index, const Seed& seed, ByteSpan slot, const OnWritten& written) {
    math::encrypt(*expanded, index, clauses[index], seed, slot, written);
  };
  encrypt_slots(engine, *backend, key.label, readers_of(key, clauses), fill, in, out, settings);
}

Value describe_cover(const Schema& schema, const std::vector<Clause>& clauses) {
  Value cover;
  for (std::size_t i = 0; i < clauses.size(); ++i) {
    cover.set(std::to_string(i + 1), policy::describe(schema.state().schema, clauses[i]));
  }
  return cover;
}

}  // namespace latcrypt::api::cpabe
