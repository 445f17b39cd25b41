#include "files/batch.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "files/in_place.hpp"
#include "files/paths.hpp"
#include "files/walk.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"
#include "system/worker_threads.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"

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

// Whatever is in a folder is listed, so that nothing is passed over in silence.
std::vector<std::string> files_of(const std::vector<std::string>& operands) {
  std::vector<std::string> files;
  for (const std::string& operand : operands) {
    std::error_code failure;
    if (operand == kStandardStream || !std::filesystem::is_directory(operand, failure)) {
      files.push_back(operand);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(files.size());
    for (std::filesystem::directory_iterator entry(operand, failure), end; entry != end;
         entry.increment(failure)) {
      // A link would lead the work out of the folder, and a pipe would stop it for ever.
      if (entry->is_symlink(failure) || is_stream(entry->path())) {
        throw file_error(Cause::request, entry->path(),
                         "is a link, a pipe or a device; move it away, or name the files one by one");
      }
      files.push_back(entry->path());
    }
    if (failure) throw file_error(Cause::system, operand, failure.message(), failure.value());
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

// A job holds two descriptors. Half of the limit is left for everything else.
std::size_t most_open_jobs() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::max<std::size_t>(1, limit.rlim_cur / 4);
}

bool is_about(const std::string& path, const Error& error) {
  return error.subject() == (path == kStandardStream ? "standard input" : printable(path));
}

// A file that opens in part is not: some of it may have been written, and it stays open to a revoked key.
bool is_for_others(const Error& error) {
  return error.cause() == Cause::denied && error.reason() != Reason::cut_for_another_policy &&
         error.reason() != Reason::opens_only_in_part;
}

// Says where a path leads, and which file is there.
std::string destination_of(const std::string& path) {
  struct stat status {};
  return resolved(path) + ":" + std::to_string(lstat(path.c_str(), &status) == 0 ? status.st_ino : 0);
}

bool is_link(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_symlink(path, ignored);
}

}  // namespace

void create_folder(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) throw file_error(Cause::system, path, failure.message(), failure.value());
}

struct Batch::OpenJob {
  OpenJob(Session& session, const Job& job, Content content)
      : stamp(job.input),
        out(session, job.output, content, {.durable = session.args().has(kInPlace)}),
        in(session.open_briefly(job.input)) {
    if (!session.args().has(kInPlace)) out.refuse_to_replace(in);
  }

  FileStamp stamp;
  Output out;
  FileSource in;
};

Batch::Batch(Session& session, const Naming& naming) : session_(session) {
  const Arguments& args = session.args();
  const std::vector<std::string>& inputs = args.operands();
  args.at_most_one({kOutput, kOutputDir, kInPlace});
  if (takes_many()) {
    list_many(naming);
    refuse_collisions();
  } else {
    if (inputs.size() > 1) {
      args.misused("'" + inputs[0] + "' and '" + inputs[1] +
                   "' are both inputs, which needs --output-dir DIR");
    }
    if (naming.goes_down && !inputs.empty() && is_folder(inputs.front()))
      args.misused("'" + inputs.front() + "' is a folder, which needs --in-place or --output-dir DIR");
    jobs_.push_back({inputs.empty() ? std::string(kStandardStream) : inputs.front(),
                     args.value_or(kOutput, kStandardStream)});
  }
  session.context().expect_batch(jobs_.size());
}

bool Batch::takes_many() const { return session_.args().has(kOutputDir) || session_.args().has(kInPlace); }

void Batch::list_many(const Naming& naming) {
  const Arguments& args = session_.args();
  const bool in_place = args.has(kInPlace);
  const std::vector<std::string> inputs = naming.opens_folders ? files_of(args.operands()) : args.operands();
  const bool is_piped = inputs.empty() ? isatty(STDIN_FILENO) == 0 : inputs == std::vector<std::string>{"-"};
  if (naming.takes_standard_input && is_piped && !args.value(kOutputDir).empty())
    return jobs_.push_back({std::string(kStandardStream), {}});
  if (in_place && inputs.empty()) args.misused("--in-place needs input files");
  if (!in_place && (inputs.empty() || args.value(kOutputDir).empty())) {
    args.misused("--output-dir needs a folder and input files");
  }
  for (const std::string& input : inputs) {
    if (input == kStandardStream) {
      args.misused("standard input has no name for " + (in_place ? kInPlace : kOutputDir).name() + " to use");
    }
    if (in_place && is_stream(input))
      throw file_error(Cause::request, input, "is a pipe or a device, which --in-place cannot replace");
    if (naming.goes_down && is_folder(input)) {
      list_below(input);
    } else {
      jobs_.push_back({input, in_place ? input : output_path(input, args.value(kOutputDir), naming)});
    }
  }
}

void Batch::list_below(const std::string& folder) {
  const std::filesystem::path outputs = session_.args().value_or(kOutputDir, "");
  const Walk walk = walk_ciphertexts(folder, outputs);
  for (const std::string& note : walk.passed_over) console::warning(note + "; it is passed over");
  for (const Error& failure : walk.failures) session_.report(failure.cause(), failure.what());
  for (const std::string& below : walk.ciphertexts) {
    const std::string input = std::filesystem::path(folder) / below;
    jobs_.push_back({input, outputs.empty() ? input : (outputs / below).string()});
  }
}

void Batch::refuse_collisions() const {
  std::map<FileId, const Job*> readers;
  for (const Job& job : jobs_) {
    if (const auto id = regular_file_at(job.input)) readers.emplace(*id, &job);
  }
  // Through links, outputs with different names may be one file.
  const bool has_links = std::ranges::any_of(jobs_, is_link, &Job::output);
  std::map<std::string, const Job*> writers;
  for (const Job& job : jobs_) {
    const std::string output = has_links && !is_stream(job.output) ? resolved(job.output) : job.output;
    if (const auto [other, is_new] = writers.emplace(output, &job); !is_new) {
      refuse(other->second->input + " and " + job.input + " would both be written to " + job.output +
             "; run them apart");
    }
    const auto id = regular_file_at(job.output);
    if (!id || !readers.contains(*id)) continue;
    const bool in_place = session_.args().has(kInPlace);
    if (in_place && readers[*id] == &job) continue;
    throw file_error(Cause::request, job.output,
                     "is the same file as the input " + readers[*id]->input +
                         (in_place ? "; run them apart" : "; name another folder"));
  }
}

void Batch::divert(const std::function<bool(const std::string&)>& picks,
                   const std::function<void(const std::string&, const std::string&)>& step) {
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    jobs_[i].diverted = picks(jobs_[i].input);
    if (!jobs_[i].diverted) continue;
    if (destinations_.empty()) {
      for (const Job& job : jobs_) destinations_.emplace(job.output, destination_of(job.output));
    }
    attempt(i, [&] { step(jobs_[i].input, jobs_[i].output); });
  }
}

void Batch::expect_untouched(const std::string& output) const {
  if (destinations_.empty() || destinations_.at(output) == destination_of(output)) return;
  throw file_error(Cause::request, output,
                   "has just been restored from a sealed folder; open each into a folder of its own");
}

void Batch::run(Content content, const Transform& transform) {
  Source* begun = nullptr;
  run(content,
      {.begin = [&](Source& in) { begun = &in; }, .finish = [&](Sink& out) { transform(*begun, out); }});
}

void Batch::run(Content content, const Stages& stages) {
  if (session_.args().has(kOutputDir) && (jobs_.empty() || !std::ranges::all_of(jobs_, &Job::diverted)))
    create_folder(session_.args().value(kOutputDir));
  const std::size_t width = std::min(stages.width, most_open_jobs());
  for (std::size_t first = 0; first < jobs_.size(); first += width) {
    std::map<std::size_t, std::unique_ptr<OpenJob>> begun;
    for (std::size_t i = first; i < std::min(first + width, jobs_.size()); ++i) {
      if (jobs_[i].diverted) continue;
      attempt(i, [&] {
        expect_untouched(jobs_[i].output);
        auto job = std::make_unique<OpenJob>(session_, jobs_[i], content);
        stages.begin(job->in);
        begun[i] = std::move(job);
      });
    }
    for (auto& entry : begun) {
      attempt(entry.first, [&] {
        const std::unique_ptr<OpenJob> job = std::move(entry.second);
        stages.finish(job->out);
        commit(jobs_[entry.first], *job);
      });
    }
  }
  report_denied();
}

void Batch::run_in_parallel(Content content, const std::function<Worker(Context&)>& make_worker,
                            std::size_t most) {
  WorkerThreads threads(session_, std::min({jobs_.size(), most_open_jobs(), most}));
  std::vector<Worker> workers;
  for (std::size_t i = 0; i < threads.size(); ++i) workers.push_back(make_worker(threads.context(i)));
  if (session_.args().has(kOutputDir)) create_folder(session_.args().value(kOutputDir));
  threads.for_each(jobs_.size(), [&](std::size_t thread, std::size_t job) {
    attempt(job, [&] { work_on(jobs_[job], content, workers[thread]); });
  });
  report_denied();
}

void Batch::work_on(const Job& job, Content content, const Worker& worker) {
  std::optional<InPlaceLock> lock;
  if (session_.args().has(kInPlace)) lock.emplace(job.input);
  if (session_.args().has(kOutputDir)) create_folder(std::filesystem::path(job.output).parent_path());
  OpenJob opened(session_, job, content);
  if (!worker(opened.in, opened.out)) return;
  commit(job, opened);
  if (lock) lock->warn_of_other_names();
}

void Batch::commit(const Job& job, OpenJob& opened) const {
  if (session_.args().has(kInPlace)) opened.stamp.expect_unchanged();
  opened.out.commit();
  if (job.output != kStandardStream) console::detail("wrote " + job.output);
}

void Batch::report_denied() const {
  if (denied_ == 0) return;
  console::notice("skipped " + std::to_string(denied_) + " of " + std::to_string(jobs_.size()) +
                  " files, which no key opens");
}

void Batch::attempt(std::size_t job, const std::function<void()>& step) {
  if (takes_many())
    console::set_progress_prefix("[" + std::to_string(job + 1) + "/" + std::to_string(jobs_.size()) + "] ");
  try {
    step();
  } catch (const Error& error) {
    const std::lock_guard lock(mutex_);
    if (is_for_others(error) && session_.args().has(kSkipDenied)) {
      console::detail(error.what());
      ++denied_;
      return;
    }
    if (!takes_many()) throw;
    const std::string& input = jobs_[job].input;
    const bool is_named = is_about(input, error);
    // With a wrong key, attribute or back end, no other input would fare better.
    const bool is_own = is_named || is_about(jobs_[job].output, error);
    if (error.cause() == Cause::unavailable || (error.cause() == Cause::request && !is_own)) throw;
    session_.report(error.cause(), (is_named ? "" : input + ": ") + with_advice(error));
  }
}

}  // namespace latcrypt::cli
