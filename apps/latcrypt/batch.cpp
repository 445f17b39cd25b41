#include "batch.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <optional>

#include "console.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::cli {
namespace {

using FileId = std::pair<dev_t, ino_t>;

std::optional<FileId> regular_file_at(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

std::string output_path(const std::filesystem::path& input, const std::filesystem::path& folder,
                        const Naming& naming) {
  // A folder among the inputs fails when it is opened. Until then, "a/" and "b/" are to have different names.
  const std::filesystem::path name = (input.has_filename() ? input : input.parent_path()).filename();
  return (folder / (name.extension() == naming.remove ? name.stem() : name)).string().append(naming.append);
}

void create_folder(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) throw Error(Cause::system, path + ": " + failure.message());
}

bool is_about(const std::string& input, const Error& error) {
  return std::string_view(error.what()).starts_with(printable(input) + ": ");
}

}  // namespace

Batch::Batch(Session& session, const Naming& naming) : session_(session) {
  const Arguments& args = session.args();
  const std::vector<std::string>& inputs = args.operands();
  args.at_most_one({kOutput, kOutputDir});
  if (args.has(kOutputDir)) {
    const std::string& folder = args.value(kOutputDir);
    if (inputs.empty() || folder.empty()) args.misused("--output-dir needs a folder and input files");
    for (const std::string& input : inputs) {
      if (input == kStandardStream) args.misused("standard input has no name for --output-dir to use");
      jobs_.push_back({input, output_path(input, folder, naming)});
    }
    refuse_collisions();
  } else {
    if (inputs.size() > 1) {
      args.misused("'" + inputs[0] + "' and '" + inputs[1] +
                   "' are both inputs, which needs --output-dir DIR");
    }
    jobs_.push_back({inputs.empty() ? std::string(kStandardStream) : inputs.front(),
                     args.value_or(kOutput, kStandardStream)});
  }
  session.context().expect_batch(jobs_.size());
}

void Batch::refuse_collisions() const {
  std::map<FileId, const Job*> readers;
  for (const Job& job : jobs_) {
    if (const auto id = regular_file_at(job.input)) readers.emplace(*id, &job);
  }
  std::map<std::string, const Job*> writers;
  for (const Job& job : jobs_) {
    if (const auto [other, is_new] = writers.emplace(job.output, &job); !is_new) {
      refuse(other->second->input + " and " + job.input + " would both be written to " + job.output +
             "; run them apart");
    }
    if (const auto id = regular_file_at(job.output); id && readers.contains(*id)) {
      refuse(job.output + ": is the same file as the input " + readers[*id]->input + "; name another folder");
    }
  }
}

void Batch::run(Content content, const Transform& transform) {
  if (!session_.args().has(kOutputDir)) return run_job(jobs_.front(), content, transform);

  create_folder(session_.args().value(kOutputDir));
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    console::set_progress_prefix("[" + std::to_string(i + 1) + "/" + std::to_string(jobs_.size()) + "] ");
    try {
      run_job(jobs_[i], content, transform);
    } catch (const Error& error) {
      const std::string& input = jobs_[i].input;
      const bool is_named = is_about(input, error);
      // With a wrong key, attribute or back end, no other input would fare better.
      if (error.cause() == Cause::unavailable || (error.cause() == Cause::request && !is_named)) throw;
      session_.report(error.cause(), is_named ? error.what() : input + ": " + error.what());
    }
  }
}

void Batch::run_job(const Job& job, Content content, const Transform& transform) {
  Output out(session_, job.output, content);
  FileSource in = session_.open_briefly(job.input);
  out.refuse_to_replace(in);
  transform(in, out);
  out.commit();
  if (job.output != kStandardStream) console::detail("wrote " + job.output);
}

}  // namespace latcrypt::cli
