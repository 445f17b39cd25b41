#pragma once

#include <span>

#include "core/engine.hpp"
#include "core/label.hpp"
#include "file/container.hpp"
#include "latcrypt/archive.hpp"
#include "latcrypt/crypt.hpp"

// The general verbs hand a sealed table or folder to these functions, once `file` has read its header. They
// are defined in lib/archive, which lies above their callers.
namespace latcrypt::archive {

/// Returns those of the settings that apply to a sealed table or folder.
OpenSettings open_settings(const DecryptSettings& settings);
void decrypt(api::Engine& engine, std::span<const SecretKey> keys, const OpenSettings& settings,
             const api::Label& label, file::Reader& file, Sink& out);
/// Writes the parts that the plan's policy admits. Throws Cause::denied if there is none.
void cut(const Plan& plan, const api::Label& label, file::Reader& file, Sink& out, bool armor);

}  // namespace latcrypt::archive
