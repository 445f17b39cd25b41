#include "terminal/advice.hpp"

#include "latcrypt/reason.hpp"

namespace latcrypt::cli {
namespace {

const char* advice_for(Reason reason) {
  switch (reason) {
    case Reason::other:
    case Reason::other_scheme:
    case Reason::opens_only_in_part:
    case Reason::not_signed:
    case Reason::other_signer:
    case Reason::other_readers:
    case Reason::invalid_range:
    case Reason::fractional_bound:
    case Reason::step_over_bound:
    case Reason::too_many_steps:
      return "";
    case Reason::policy_always_holds:
      return "; if you mean that, add --all";
    case Reason::edited_schema:
      return "; to change a schema, use setup --extend";
    case Reason::not_reencryption_key:
      return "; keygen --to makes one";
    case Reason::unchecked_ciphertext:
      return "; --checked-only refuses it, so leave that out only if you trust the sender";
    case Reason::attribute_not_carried:
      return "; -A NAME=VALUE gives the file a value, and --drop NAME leaves one out";
    case Reason::policy_not_carried:
      return "; give the new one with --policy";
    case Reason::stale_public_key:
      return "; give -p the newest public key";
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
    case Reason::missing_ledger:
      return "; name it with --ledger, restore it, or start a new authority with 'latcrypt rotate'";
    case Reason::edited_ledger:
      return "; restore it from a backup, or move it away and start a new authority with 'latcrypt rotate'";
    case Reason::foreign_ledger:
      return "; name the right one with --ledger, or move this one away";
    case Reason::restored_ledger:
      return "; 'latcrypt rotate' shuts those out";
    case Reason::retired_master_key:
      return "; use the newest master key, or if it was never written, repeat that setup --extend";
    case Reason::unknown_holder:
      return "; 'latcrypt keys' lists them";
    case Reason::late_restriction:
      return "; 'latcrypt rotate --schema' can";
    case Reason::not_reissued:
      return "; change the schema, or revoke that key and issue another after the rotation";
    case Reason::cut_for_another_policy:
      return "; use the whole file, or add --partial to take what opens";
    case Reason::signature_voided:
      return "; add --sign to put your own in its place, or --drop-signature";
    case Reason::extra_column:
      return "; --label-column N leaves out a column of labels or names";
    case Reason::text_in_first_column:
      return "; if this column holds labels or names, add --label-column 1";
    case Reason::text_in_first_row:
      return "; if this line is the header, add --header";
    case Reason::header_like_row:
      return ", and if not, add --header";
    case Reason::row_like_header:
      return "; if it names the columns, add --header";
    case Reason::lone_label:
      return "; if it is a label with no features, add --format libsvm";
    case Reason::label_column_in_libsvm:
      return "; LIBSVM rows lose their labels without --label-column";
    case Reason::label_column_past_end:
      return "; --label-column counts from 1";
    case Reason::column_left_out:
      return "; --label-column 0 keeps every column";
    case Reason::label_read_as_feature:
      return "; if it is one, add --label-column 0";
    case Reason::wider_than_model:
      return "; encrypt with --label-column N, or 0 if none is";
    case Reason::needs_grant:
      return "; add --grant NAME";
    case Reason::unmatched_label:
      return " (--allow-unmatched accepts such rows)";
    case Reason::unlabelled_file:
      return "; add a row for it, or give every file attributes with -A";
    case Reason::file_in_the_way:
      return "; --force replaces it";
    case Reason::x_past_bound:
      return ", which setup's --max-x sets";
    case Reason::y_past_bound:
      return ", which setup's --max-y sets";
    case Reason::x_not_whole:
      return "; fractions need --step-x at setup";
    case Reason::y_not_whole:
      return "; fractions need --step-y at setup";
    case Reason::model_has_fractions:
      return " without --step-x";
    case Reason::model_too_sensitive:
      return ", or lower --max-x";
    case Reason::model_needs_setup:
      return "; run setup ipfe --model with this model";
    case Reason::key_has_model:
      return ", so use classify, not decrypt";
    case Reason::key_has_no_model:
      return "; use decrypt, or a key from keygen --model";
    case Reason::cannot_compress:
      return ", so --compress does not apply";
    case Reason::no_gpu:
    case Reason::gpu_unsupported:
    case Reason::gpu_fault:
      return "; --backend cpu gives the same results";
    case Reason::gpu_full:
      return "; choose another card with --device, or use --backend cpu";
  }
  return "";
}

}  // namespace

std::string with_advice(const Error& error) { return std::string(error.what()) + advice_for(error.reason()); }

DetailedError with_range_flags(const Error& error) {
  if (error.reason() < Reason::invalid_range || error.reason() > Reason::too_many_steps)
    return DetailedError(error);
  const std::string field = error.subject();
  const std::string axis = field.substr(0, 1);
  std::string message = "--" + field.substr(2) + "-" + axis + std::string(error.what()).substr(field.size());
  if (error.reason() == Reason::fractional_bound) message += ", so give --step-" + axis;
  if (error.reason() == Reason::step_over_bound) message += ", which --max-" + axis + " sets";
  if (error.reason() == Reason::too_many_steps) message += "; lower it, or give a coarser --step-" + axis;
  return DetailedError(error).saying(message);
}

}  // namespace latcrypt::cli
