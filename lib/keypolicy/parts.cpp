#include "keypolicy/parts.hpp"

namespace latcrypt::keypolicy {
namespace {

template <class Wanted>
const Wanted& part_of(const api::FileState& state, api::Kind kind) {
  const bool is_key_policy = dynamic_cast<const Part*>(&state) != nullptr;
  state.expect(is_key_policy ? state.label.scheme : constructions().front()->name(), kind);
  return dynamic_cast<const Wanted&>(state);
}

}  // namespace

const PublicPart& public_part(const PublicKey& key) {
  return part_of<PublicPart>(key.state(), api::Kind::public_key);
}
const MasterPart& master_part(const SecretKey& key) {
  return part_of<MasterPart>(key.state(), api::Kind::master_key);
}
const UserPart& user_part(const SecretKey& key) {
  return part_of<UserPart>(key.state(), api::Kind::user_key);
}
const PlanPart& plan_part(const Plan& plan) { return part_of<PlanPart>(plan.state(), api::Kind::plan); }

const OpeningPart& opening_part(const SecretKey& key) {
  if (key.state().label.kind == api::Kind::master_key) return master_part(key);
  return user_part(key);
}

const Construction* construction_named(std::string_view scheme) {
  for (const Construction* construction : constructions()) {
    if (construction->name() == scheme) return construction;
  }
  return nullptr;
}

}  // namespace latcrypt::keypolicy
