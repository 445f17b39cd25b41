#include "bench/machine.hpp"

#include <fstream>
#include <string>

#include "backend/open.hpp"
#include "latcrypt/context.hpp"

namespace latcrypt::bench {
namespace {

#ifdef __clang__
constexpr const char* kCompiler = "clang " __clang_version__;
#else
constexpr const char* kCompiler = "g++ " __VERSION__;
#endif

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

}  // namespace

file::Value describe_machine(const Backend& backend) {
  const bool is_gpu = backend.name() == "cuda";
  file::Value machine =
      file::Value::object({{"cpu", processor_name()},
                           {"cores", ThreadPool(0).size()},
                           {"instruction_set", is_gpu ? instruction_sets()[0] : backend.hardware()},
                           {"compiler", kCompiler},
                           {"version", version()}});
  if (is_gpu) machine.set("gpu", backend.hardware());
  return machine;
}

}  // namespace latcrypt::bench
