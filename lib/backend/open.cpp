#include "backend/open.hpp"

#include <strings.h>

#include "backend/cpu/kernels.hpp"
#include "backend/host/host_backend.hpp"
#include "backend/reference/kernels.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt {

std::unique_ptr<Backend> open_reference(unsigned threads) {
  return std::make_unique<host::HostBackend>("reference", reference::kernels(), threads);
}

std::unique_ptr<Backend> open_cpu(unsigned threads, std::string_view instruction_set) {
  for (const host::Kernels& kernels : cpu::supported_kernels()) {
    if (instruction_set.empty() ||
        strcasecmp(std::string(instruction_set).c_str(), kernels.instruction_set) == 0) {
      return std::make_unique<host::HostBackend>("cpu", kernels, threads);
    }
  }
  std::string known;
  for (const std::string& name : instruction_sets()) known += (known.empty() ? "" : ", ") + name;
  throw Error(Cause::unavailable, "LATCRYPT_INSTRUCTION_SET must be one that this processor has: " + known);
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const host::Kernels& kernels : cpu::supported_kernels()) names.emplace_back(kernels.instruction_set);
  return names;
}

}  // namespace latcrypt
