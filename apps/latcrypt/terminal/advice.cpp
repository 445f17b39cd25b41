#include "terminal/advice.hpp"

#include "latcrypt/reason.hpp"

namespace latcrypt::cli {
namespace {

const char* advice_for(Reason reason) {
  switch (reason) {
    case Reason::other:
      return "";
    case Reason::policy_always_holds:
      return "; if you mean that, add --all";
    case Reason::edited_schema:
      return "; to change a schema, use setup --extend";
    case Reason::not_reencryption_key:
      return "; keygen --to makes one";
    case Reason::unchecked_ciphertext:
      return "; --checked-only refuses it, so ask its sender for a fresh one";
    case Reason::stale_master_key:
      return "; give --extend the newest master key";
    case Reason::no_exclusive_create:
      return "; add --force to write it all the same";
    case Reason::too_many_envelopes:
      return ", or add --force";
    case Reason::envelopes_not_reused:
      return "; raise --envelope-seconds, or add --force";
    case Reason::no_jetstream:
      return "; start it with -js, or run 'latcrypt proxy --store DIR' on another port";
    case Reason::position_lost:
      return "; take a new name, and --since to catch up";
    case Reason::storage_limit:
      return "; 'latcrypt proxy --max-gb N' sets the channel's size";
    case Reason::quoted_lines:
      return "; if the cell is meant to hold them, add --quoted-lines";
  }
  return "";
}

}  // namespace

std::string with_advice(const Error& error) { return std::string(error.what()) + advice_for(error.reason()); }

}  // namespace latcrypt::cli
