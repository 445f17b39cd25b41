#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "session.hpp"

namespace latcrypt::cli {

/// Shares the threads that --threads allows among several files, with a context for each.
class WorkerThreads {
 public:
  /// There is at least one worker. If it is the only one, it has the session's context.
  WorkerThreads(Session& session, std::size_t most);

  [[nodiscard]] std::size_t size() const { return contexts_.empty() ? 1 : contexts_.size(); }
  [[nodiscard]] Context& context(std::size_t worker) {
    return contexts_.empty() ? session_.context() : contexts_[worker];
  }

  /// Calls body(worker, i) for each i below `count`. After an exception no more calls begin, and the first is
  /// rethrown.
  void for_each(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) const;

 private:
  Session& session_;
  std::vector<Context> contexts_;
};

}  // namespace latcrypt::cli
