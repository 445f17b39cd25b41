#pragma once

#include <string_view>

#include "age/client.hpp"

/// The program as age-plugin-latcrypt, to the protocol at https://c2sp.org/age-plugin.
namespace latcrypt::cli::age {

inline constexpr std::string_view kPluginName = "age-plugin-latcrypt";
/// age starts a plugin with this one argument, which ends in the name of a state machine.
inline constexpr std::string_view kPluginFlag = "--age-plugin=";

/// Runs a state machine on standard input and output. Only a broken protocol throws: any other failure goes
/// to the client, which shows it.
void serve(std::string_view state_machine);

/// These are the state machines recipient-v1 and identity-v1, but for their last `done`.
void wrap_file_keys(Client& client);
void unwrap_file_keys(Client& client);

}  // namespace latcrypt::cli::age
