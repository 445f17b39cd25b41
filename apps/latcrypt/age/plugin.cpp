#include "age/plugin.hpp"

#include "age/key_search.hpp"
#include "age/wrapping.hpp"
#include "latcrypt/file.hpp"

namespace latcrypt::cli::age {

void serve(std::string_view state_machine) {
  const bool wraps = state_machine == "recipient-v1";
  if (!wraps && state_machine != "identity-v1")
    throw Error(Cause::request, "--age-plugin takes recipient-v1 or identity-v1");
  FileSource in = FileSource::standard_input();
  FileSink out = FileSink::standard_output();
  Client client(in, out);
  (wraps ? wrap_file_keys : unwrap_file_keys)(client);
  client.send({{"done"}});
}

void wrap_file_keys(Client& client) {
  std::vector<std::string> recipients;
  std::vector<SecretBytes> file_keys;
  bool has_identity = false;
  bool takes_labels = false;
  for (Stanza command = client.receive(); command.words.front() != "done"; command = client.receive()) {
    const std::string& name = command.words.front();
    if (name == "add-recipient") recipients.push_back(command.words.size() == 2 ? command.words[1] : "");
    if (name == "add-identity") has_identity = true;
    if (name == "extension-labels") takes_labels = true;
    if (name == "wrap-file-key") file_keys.push_back(std::move(command.body));
  }
  if (has_identity) {
    return client.tell({"error", "identity", "0"},
                       bytes_of("an identity does not say what a file is for; make a recipient with "
                                "'latcrypt age -p'"));
  }

  // After any error no stanza may be sent, so all are made first.
  Context context;
  std::vector<Stanza> stanzas;
  bool allows_classic = true;
  for (std::size_t index = 0; index < recipients.size(); ++index) {
    try {
      const Recipient recipient = parse_recipient(recipients[index]);
      const PublicKey key = find_public_key(recipient);
      allows_classic = allows_classic && recipient.allows_classic;
      for (std::size_t file = 0; file < file_keys.size(); ++file) {
        Stanza& stanza = stanzas.emplace_back(wrap(context, key, recipient.terms, file_keys[file]));
        stanza.words.insert(stanza.words.begin(), {"recipient-stanza", std::to_string(file)});
      }
    } catch (const Error& error) {
      return client.tell({"error", "recipient", std::to_string(index)}, bytes_of(error.what()));
    }
  }
  // With this label, the client refuses to add a recipient that would undo the file's post-quantum security.
  if (takes_labels && !allows_classic) client.tell({"labels", "postquantum"});
  for (Stanza& stanza : stanzas) client.tell(std::move(stanza.words), stanza.body);
}

}  // namespace latcrypt::cli::age
