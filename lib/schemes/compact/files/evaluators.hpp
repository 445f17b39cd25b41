#pragma once

#include <memory>
#include <optional>

#include "compact_files/program.hpp"
#include "keypolicy/construction.hpp"

// To evaluate a ciphertext is to drop the wires that a policy does not use. That takes no arithmetic.
namespace latcrypt::compact::files {

/// Without a serial, the result serves every key for the program that is not revoked.
std::unique_ptr<keypolicy::RegisteredEvaluator> make_evaluator(const Params& params, Program program,
                                                               std::optional<Serial> serial);

Bytes encode_registration(Serial serial, const Program& program);
/// Throws Cause::damaged.
std::unique_ptr<keypolicy::RegisteredEvaluator> accept(const keypolicy::Registration& registration);

/// A plan file holds only the program.
Plan make_plan(const api::Label& key, const Params& params, Program program);
std::shared_ptr<api::PlanState> read_plan(const api::Label& label, file::Reader& reader);

}  // namespace latcrypt::compact::files
