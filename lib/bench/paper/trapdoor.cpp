#include "bench/paper/experiment.hpp"
#include "bench/paper/suites.hpp"
#include "bench/suites/cases.hpp"
#include "lattice/dual_regev.hpp"
#include "lattice/security.hpp"

// Every time is in milliseconds.
namespace latcrypt::bench::paper {
namespace {

constexpr const char* kTrapdoorPaper =
    "Practical Applications of Improved Gaussian Sampling for Trapdoor Lattices";
constexpr std::size_t kEncryptionDegree = 1024;

struct GpvLine {
  std::size_t n;
  unsigned log_q;
  unsigned base_bits;
  double setup;
  double offline;
  double online;
  double sign;
  double verify;
  const char* size;  ///< A public key and a signature both have this size.
};

struct EncryptionLine {
  std::size_t attributes;
  unsigned log_q;
  unsigned base_bits;
  double keygen;
  double encrypt;
  double decrypt;
  const char* key_size;
  const char* ciphertext_size;
};

// clang-format off
// The times are from table IV, and the sizes from table III.
constexpr GpvLine kGpv[] = {
    {512,  24, 1, 3.63,  9.69,  8.60, 18.29, 0.17, "39 KB"},
    {512,  24, 3, 0.96,  5.91,  2.51,  8.42, 0.07, "15 KB"},
    {1024, 27, 1, 5.86, 16.92, 15.50, 32.42, 0.28, "116 KB"},
    {1024, 27, 6, 1.23, 11.81,  3.31, 15.12, 0.10, "28 KB"},
    {1024, 27, 9, 0.74, 10.86,  2.16, 13.02, 0.08, "20 KB"},
};

// The times are from table VI. The sizes and the moduli are from table V, whose moduli are the larger.
constexpr EncryptionLine kIbe[] = {
    {0, 32,  1, 48.45, 4.03, 0.31, "1,088 Kbits", "1,120 Kbits"},
    {0, 32,  2, 24.33, 1.94, 0.17, "576 Kbits",   "608 Kbits"},
    {0, 38,  9, 16.09, 0.87, 0.11, "266 Kbits",   "304 Kbits"},
    {0, 39, 10, 14.95, 0.78, 0.10, "234 Kbits",   "273 Kbits"},
};

// The times are from table VIII, the moduli from table II, and the sizes from table VII, which lacks base 1024.
constexpr EncryptionLine kCpabe[] = {
    {6,  34,  1, 108.07,  37.50, 1.54, "1.00 MB", "1.16 MB"},
    {6,  40, 10,  27.29,   7.65, 0.34, nullptr, nullptr},
    {8,  34,  1, 123.55,  48.35, 1.96, "1.33 MB", "1.49 MB"},
    {8,  40, 10,  31.20,   8.91, 0.42, nullptr, nullptr},
    {16, 35,  1, 217.87,  95.13, 3.87, "2.73 MB", "2.91 MB"},
    {16, 41, 10,  48.11,  18.12, 0.73, nullptr, nullptr},
    {20, 35,  1, 262.51, 113.87, 4.60, "3.42 MB", "3.59 MB"},
    {20, 41, 10,  56.79,  22.53, 0.91, nullptr, nullptr},
    {32, 35,  1, 401.92, 183.42, 7.26, "5.47 MB", "5.64 MB"},
    {32, 42, 10,  81.97,  33.57, 1.38, nullptr, nullptr},
};
// clang-format on

std::string base_name(unsigned base_bits) { return "base=" + std::to_string(1U << base_bits); }

/// Makes the rows for one line of the paper's tables. No row costs more than a key of `key_elements`
/// elements.
struct RowFactory {
  const Gadget& gadget;
  std::size_t key_elements;
  const char* time_table;
  const char* size_table;

  Row operator()(const char* op, double ms, const char* size = nullptr) const {
    Row row{
        op,
        work_in(gadget.ring(), {{Kernel::transform, 2 * key_elements}, {Kernel::gaussian, 2 * key_elements}}),
        {{kTrapdoorPaper, time_table, "Core i7-3770", ms}}};
    row.work[{Kernel::shifted_sample, nullptr}] = static_cast<double>(2 * gadget.k() * gadget.ring().n());
    if (size != nullptr) {
      row.extra.set("published_size", file::Value::object({{"table", size_table}, {"size", size}}));
    }
    return row;
  }
};

std::size_t key_elements(const Gadget& gadget, const EncryptionLine& line) {
  return cpabe::Params{gadget, line.attributes}.key_elements();
}

/// This serves IBE too, since an identity's key is as long as a CP-ABE key without attributes.
void repeat_encryption(Runner& runner, const std::string& name, const EncryptionLine& line,
                       const char* time_table, const char* size_table,
                       const std::function<void(const Gadget&)>& measure) {
  const Gadget gadget = least_gadget(kEncryptionDegree, line.log_q, line.base_bits, [&](const Gadget& tried) {
    return lattice::dual_regev::margin(tried, key_elements(tried, line)) >= lattice::kLeastMargin;
  });
  const RowFactory row{gadget, key_elements(gadget, line), time_table, size_table};
  const std::vector<Row> rows{row("keygen", line.keygen, line.key_size),
                              row("encrypt", line.encrypt, line.ciphertext_size),
                              row("decrypt", line.decrypt)};
  repeat(runner, {name, gadget.ring(), line.log_q, rows}, [&] { measure(gadget); });
}

}  // namespace

void gpv_suite(Runner& runner) {
  for (const GpvLine& line : kGpv) {
    const std::string name = "n=" + std::to_string(line.n) + "," + base_name(line.base_bits);
    const bool slow = line.base_bits != 3;
    if (!runner.wants({"setup", "sign", "sign-offline", "sign-online", "verify"}, name, slow)) continue;
    const Gadget gadget(Ring::get(line.n, modulus_primes(line.n, line.log_q)), line.base_bits);
    const RowFactory row{gadget, gadget.k() + 2, "IV", "III"};
    const std::vector<Row> rows{row("setup", line.setup, line.size), row("sign", line.sign, line.size),
                                row("sign-offline", line.offline), row("sign-online", line.online),
                                row("verify", line.verify)};
    repeat(runner, {name, gadget.ring(), line.log_q, rows}, [&] {
      gpv_case(runner, name, {gadget, lattice::Widths::of(gadget)});
    });
  }
}

void ibe_suite(Runner& runner) {
  for (const EncryptionLine& line : kIbe) {
    const std::string name = base_name(line.base_bits);
    if (!runner.wants({"keygen", "encrypt", "decrypt"}, name, /*slow=*/line.base_bits != 10)) continue;
    repeat_encryption(runner, name, line, "VI", "V",
                      [&](const Gadget& gadget) { ibe_case(runner, name, gadget); });
  }
}

void cpabe_suite(Runner& runner) {
  for (const EncryptionLine& line : kCpabe) {
    const std::string name =
        "attributes=" + std::to_string(line.attributes) + "," + base_name(line.base_bits);
    const bool slow = line.attributes != 6 || line.base_bits != 10;
    if (!runner.wants({"keygen", "encrypt", "decrypt"}, name, slow)) continue;
    repeat_encryption(runner, name, line, "VIII", "VII", [&](const Gadget& gadget) {
      cpabe_case(runner, name, {gadget, line.attributes});
    });
  }
}

}  // namespace latcrypt::bench::paper
