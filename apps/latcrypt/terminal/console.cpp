// This is the only file that includes spdlog, which is slow to compile.
#include "terminal/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <utility>
#include <vector>

#include "latcrypt/printable.hpp"

namespace latcrypt::cli::console {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kFirstDraw{1};
constexpr std::chrono::milliseconds kRedraw{100};
constexpr const char* kEraseLine = "\r\033[K";

struct Console {
  Console() {
    logger.set_pattern("%n: %v");
    logger.set_level(usual_level());
  }

  [[nodiscard]] spdlog::level::level_enum usual_level() const {
    return is_terminal ? spdlog::level::info : spdlog::level::warn;
  }
  void erase_progress() {
    if (progress_shown) std::fputs(kEraseLine, stderr);
    progress_shown = false;
  }

  [[nodiscard]] std::string redacted(std::string line) const {
    for (const auto& [text, placeholder] : withheld) {
      for (std::size_t at = line.find(text); at != std::string::npos;
           at = line.find(text, at + placeholder.size()))
        line.replace(at, text.size(), placeholder);
    }
    return line;
  }

  std::mutex mutex;
  /// The longest texts come first, since one may contain another.
  std::vector<std::pair<std::string, std::string>> withheld;
  spdlog::logger logger{"latcrypt", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  bool is_terminal = isatty(STDERR_FILENO) == 1;
  bool progress_shown = false;
  std::string progress_prefix;
  Clock::time_point next_draw = Clock::now() + kFirstDraw;
};

Console& console() {
  static Console instance;
  return instance;
}

void log(spdlog::level::level_enum level, std::string_view message) {
  const std::lock_guard lock(console().mutex);
  if (!console().logger.should_log(level)) return;
  console().erase_progress();
  console().logger.log(level, spdlog::string_view_t(console().redacted(printable(message))));
}

std::string amount(const Progress& progress) {
  constexpr std::uint64_t kMega = 1'000'000;
  if (progress.total != 0) {
    return " " + std::to_string(std::min(progress.done, progress.total) * 100 / progress.total) + "%";
  }
  // Only a stream has no total, and streams count bytes.
  return progress.done < kMega ? "" : " " + std::to_string(progress.done / kMega) + " MB";
}

}  // namespace

void set_verbosity(Verbosity verbosity) {
  const std::lock_guard lock(console().mutex);
  const std::array levels{spdlog::level::err, spdlog::level::warn, console().usual_level(),
                          spdlog::level::debug};
  console().logger.set_level(levels[static_cast<std::size_t>(verbosity)]);
}

void withhold(std::string_view text, std::string placeholder) {
  const std::lock_guard lock(console().mutex);
  auto& withheld = console().withheld;
  std::string shown = printable(text);
  const auto shorter =
      std::ranges::find_if(withheld, [&](const auto& entry) { return entry.first.size() <= shown.size(); });
  withheld.emplace(shorter, std::move(shown), std::move(placeholder));
}

void error(std::string_view message) { log(spdlog::level::err, message); }
void warning(std::string_view message) { log(spdlog::level::warn, "warning: " + std::string(message)); }
void notice(std::string_view message) { log(spdlog::level::warn, message); }
void status(std::string_view message) { log(spdlog::level::info, message); }
void detail(std::string_view message) { log(spdlog::level::debug, message); }

void progress(const Progress& progress) {
  Console& state = console();
  const std::lock_guard lock(state.mutex);
  if (!state.is_terminal || !state.logger.should_log(spdlog::level::info)) return;
  if (Clock::now() < state.next_draw) return;
  const std::string line = kEraseLine + state.progress_prefix + printable(progress.stage) + amount(progress);
  std::fputs(line.c_str(), stderr);
  state.progress_shown = true;
  state.next_draw = Clock::now() + kRedraw;
}

void set_progress_prefix(std::string prefix) {
  const std::lock_guard lock(console().mutex);
  console().progress_prefix = std::move(prefix);
}

void clear_progress() {
  const std::lock_guard lock(console().mutex);
  console().erase_progress();
  console().next_draw = Clock::now() + kFirstDraw;
}

}  // namespace latcrypt::cli::console
