#include "files/trees.hpp"

#include <algorithm>
#include <filesystem>

#include "files/paths.hpp"
#include "latcrypt/keyring.hpp"
#include "options/signer_flags.hpp"
#include "system/cleanup.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

// Whoever opens the file afterwards says what is wrong with it.
std::string kind_of(Source& in) {
  try {
    return outline(in).kind;
  } catch (const Error&) {
    return {};
  }
}

bool lies_within(const std::string& path, const std::string& folder) {
  return path != kStandardStream && is_regular_file(path) &&
         resolved(path).starts_with((std::filesystem::path(resolved(folder)) / "").string());
}

bool may_be_tree(const std::string& path) {
  if (path == kStandardStream) return true;
  if (!is_regular_file(path)) return is_stream(path);
  try {
    FileSource in(path);
    return kind_of(in) == kTreeKind;
  } catch (const Error&) {
    return false;
  }
}

void restore_tree(Session& session, std::span<const SecretKey> keys, const archive::OpenSettings& settings,
                  const tree::Filter& filter, Source& in) {
  const Arguments& args = session.args();
  tree::Output out(args.value(kOutputDir));
  out.overwrite(args.has(kReplaceFiles));
  if (args.has(kReplaceFiles)) {
    std::vector<std::string> inputs = args.operands();
    inputs.insert(inputs.end(), {"/dev/stdin", args.value_or(kPassphraseFile, "")});
    for (const std::string& key : args.values(kKey)) {
      inputs.push_back(key);
      std::error_code ignored;
      for (std::filesystem::directory_iterator entry(key, ignored), end; entry != end;
           entry.increment(ignored))
        inputs.push_back(entry->path());
    }
    for (const std::string& signer : args.values(kFromSigner)) inputs.push_back(signer);
    for (const std::string& path : inputs) out.spare(path);
  }
  const CleanupOnSignal cleanup([&] { out.cancel(); });
  tree::restore(session.context(), keys, settings, filter, in, out);
  console::detail("restored " + in.name() + " into " + args.value(kOutputDir));
}

}  // namespace

void seal_tree(Session& session, const archive::SealSettings& settings) {
  const Arguments& args = session.args();
  if (!args.operands().empty()) args.misused("--tree takes no other input");
  args.at_most_one({kTree, kOutputDir});
  const PublicKey key = session.public_key();
  args.restrict_to(key.scheme());
  session.insist_on_warnings();

  tree::Input input(args.value(kTree));
  const std::string output = args.value_or(kOutput, kStandardStream);
  if (std::error_code ignored; lies_within(output, args.value(kTree)) &&
                               std::filesystem::file_size(output, ignored) > 0 && !may_be_tree(output))
    throw file_error(Cause::request, output,
                     "is one of the files to seal, and would be lost; name another output");
  input.leave_out(output == kStandardStream ? "/dev/stdout" : output)
      .allow_unmatched(args.has(kAllowUnmatched));
  if (args.has(kLabels)) {
    input.labels(session.open(kLabels));
    if (lies_within(args.value(kLabels), args.value(kTree)))
      console::warning(args.value(kLabels) +
                       " lies in the tree, so whoever opens it learns the paths that it names");
  }
  Output out(session, Content::encoded);
  tree::seal(session.context(), key, settings, input, out);
  out.commit();
}

tree::Filter tree_filter(const Arguments& args) { return tree::Filter().only(args.values(kOnly)); }

SniffedSource::SniffedSource(FileSource& in) : in_(in) {
  kind_ = kind_of(*this);
  is_sniffing_ = false;
}

std::size_t SniffedSource::read(ByteSpan buffer) {
  if (!is_sniffing_ && position_ < start_.size()) {
    const std::size_t count = MemorySource(ByteView(start_).subspan(position_)).read(buffer);
    position_ += count;
    return count;
  }
  const ByteView bytes = buffer.first(in_.read(buffer));
  if (is_sniffing_) start_.insert(start_.end(), bytes.begin(), bytes.end());
  return bytes.size();
}

bool SniffedSource::seek_ahead(std::uint64_t count) {
  return !is_sniffing_ && position_ == start_.size() && in_.seek_ahead(count);
}

void restore_trees(Session& session, Batch& batch, std::span<const SecretKey> keys,
                   const archive::OpenSettings& settings, const tree::Filter& filter,
                   const Transform& otherwise) {
  const Arguments& args = session.args();
  if (!args.has(kOutputDir)) {
    if (args.has(kReplaceFiles)) args.misused("--force goes with --output-dir");
    return;
  }
  batch.divert(may_be_tree, [&](const std::string& input, const std::string& output) {
    FileSource file = session.open_briefly(input);
    SniffedSource in(file);
    if (in.is_tree()) return restore_tree(session, keys, settings, filter, in);
    if (input == kStandardStream)
      args.misused("--output-dir needs input files, or a sealed folder on standard input");
    batch.expect_untouched(output);
    create_folder(args.value(kOutputDir));
    Output out(session, output, Content::plain);
    otherwise(in, out);
    out.commit();
  });
}

}  // namespace latcrypt::cli
