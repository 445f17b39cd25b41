#include "bench/paper/kpabe_tables.hpp"

#include <array>

#include "bench/paper/experiment.hpp"

// Every time is in milliseconds.
namespace latcrypt::bench::paper {
namespace {

using OnTitans = std::array<double, 2>;
constexpr std::array kTitans{"Titan X", "Titan Xp"};

using OnCards = std::array<double, 3>;
constexpr std::array kCards{"GTX 1080", "Quadro GV100", "RTX 3070 Ti"};

struct GpuLine {
  std::size_t attributes;
  unsigned log_q;
  std::size_t n;
  OnTitans encrypt;
  OnTitans changing;
  OnTitans fixed;
};

struct CpuLine {
  double keygen;
  double encrypt;
  double changing;
  double decrypt;
};

/// Tables 4 and 5 for evaluation, and tables 6 and 7 for encryption.
struct PubSubTimes {
  OnCards with_transfers;
  double on_cpu;
  OnCards kernels_only;
};

struct PubSubLine {
  std::size_t attributes;
  unsigned log_q;
  std::size_t n;
  unsigned base_bits;
  PubSubTimes changing;
  PubSubTimes encrypt;
};

struct ScenarioLine {
  std::size_t attributes;
  std::size_t leaves;
  unsigned log_q;
  std::size_t n;
  unsigned base_bits;
  OnCards encrypt;
  OnCards changing;
};

// clang-format off
// The columns for a composite q.
constexpr GpuLine kTableVII[] = {
    {2,     36, 1024, {0.77, 0.57}, {0.53, 0.36},   {0.26, 0.19}},
    {4,     51, 2048, {2.60, 1.71}, {6.33, 3.94},   {2.62, 1.62}},
    {8,     60, 2048, {4.98, 3.51}, {19.5, 12.0},   {7.90, 4.91}},
    {16,    69, 2048, {11.2, 7.79}, {55.5, 35.1},   {21.3, 13.6}},
    {32,    82, 4096, {60.6, 39.7}, {386, 245},     {152, 91.8}},
    {64,    92, 4096, {119, 72.0},  {957, 594},     {377, 224}},
    {128,  102, 4096, {339, 196},   {2521, 1555},   {1078, 643}},
    {256,  112, 4096, {745, 424},   {6015, 3579},   {2495, 1437}},
    {512,  122, 4096, {2014, 1084}, {15177, 9149},  {6879, 3971}},
    {1024, 132, 4096, {4749, 2565}, {36671, 22396}, {16301, 9411}},
};

// For the first three lines above.
constexpr CpuLine kTableII[] = {
    {94,   69,  311, 3.6},
    {156, 123, 1081, 5.48},
    {166, 259, 3365, 6.19},
};

constexpr PubSubLine kTables4To7[] = {
    {2,   100,  4096, 20, {{14.06, 19.34, 6.31}, 23, {8.78, 12.42, 6.03}},
                          {{17.73, 38.10, 11.46}, 4, {4.25, 13.7, 2.31}}},
    {4,   100,  4096, 20, {{36.13, 51.78, 18.15}, 72.6, {21.49, 29.54, 17.36}},
                          {{19.42, 37.77, 11.71}, 5.2, {6.66, 17.59, 2.82}}},
    {8,   150,  8192, 17, {{360.6, 518.3, 141.03}, 525.2, {172.72, 188.01, 77.47}},
                          {{87.64, 268.77, 41.8}, 18.8, {37.3, 67.61, 13.89}}},
    {16,  200,  8192, 20, {{1548.27, 1836.97, 615.55}, 1573.4, {690.97, 738.11, 196}},
                          {{177.71, 376.37, 74.14}, 39.2, {105.89, 151.21, 32.92}}},
    {32,  200,  8192, 20, {{3139.6, 3768.32, 1288.46}, 5135.6, {1416.71, 1520.76, 395.55}},
                          {{248.78, 445.71, 93.83}, 78, {177.12, 222.76, 52.78}}},
    {64,  204,  8192, 15, {{10249.88, 12075.21, 4141.05}, 11954.8, {4267.88, 4501.03, 1309.68}},
                          {{536.54, 816.24, 176.11}, 182.2, {447.78, 482.39, 127.1}}},
    {128, 300, 16384, 25, {{11730.23, 43121.81, 4204.41}, 55430.8, {7566.19, 7717.74, 2483.8}},
                          {{1561.5, 2703.5, 629.38}, 1332, {1283.41, 2034.52, 493.54}}},
};

constexpr ScenarioLine kTable8[] = {
    {4,    2, 100, 4096, 20, {17.7, 24.43, 11.33},      {12.0, 19.39, 5.13}},
    {8,    2, 100, 4096, 20, {21.76, 27.67, 12.61},     {12.34, 19.99, 5.17}},
    {8,    4, 100, 4096, 20, {21.76, 27.67, 12.61},     {32.73, 50.8, 14.11}},
    {16,   2, 100, 4096, 20, {25.72, 38.61, 13.95},     {12.89, 20.66, 5.26}},
    {16,   4, 100, 4096, 20, {25.72, 38.61, 13.95},     {33.43, 51.33, 16.23}},
    {16,   8, 150, 8192, 25, {76.62, 116.85, 33.39},    {212.45, 279.17, 71.69}},
    {32,   2, 100, 8192, 20, {74.02, 152.22, 21.15},    {22.37, 35.49, 8.38}},
    {32,   4, 100, 8192, 20, {74.02, 152.22, 21.15},    {61.74, 90.60, 23.22}},
    {32,   8, 150, 8192, 25, {104.6, 160.13, 30.57},    {201.84, 291.41, 73.02}},
    {32,  16, 200, 8192, 25, {176.77, 306.58, 54.43},   {850.84, 1042.93, 336.52}},
    {64,   2, 100, 4096, 20, {65.66, 114.8, 21.85},     {13.05, 18.53, 9.3}},
    {64,   4, 100, 4096, 20, {65.66, 114.8, 21.85},     {36.11, 50.07, 22.68}},
    {64,   8, 150, 8192, 25, {177.66, 291.31, 31.27},   {205.47, 271.76, 72.56}},
    {64,  16, 200, 8192, 25, {275.95, 426.12, 45.86},   {845.77, 1048.07, 346.33}},
    {64,  32, 204, 8192, 15, {519.9, 778.03, 124.0},    {4925.22, 6119.14, 1961.02}},
    {128,  2, 100, 4096, 20, {124.38, 167.34, 21.41},   {13.57, 19.32, 8.46}},
    {128,  4, 100, 4096, 20, {124.38, 167.34, 21.41},   {34.08, 49.74, 23.02}},
    {128,  8, 150, 8192, 25, {301.1, 408.9, 30.99},     {200.23, 288.69, 78.08}},
    {128, 16, 204, 8192, 17, {697.03, 959.89, 224.0},   {1480.49, 2086.63, 650.67}},
    {128, 32, 204, 8192, 17, {697.03, 959.89, 224.0},   {3035.44, 3907.83, 1240.08}},
    {128, 64, 204, 8192, 15, {854.03, 1215.37, 280.82}, {9674.46, 12542.97, 4033.04}},
};
// clang-format on

template <std::size_t N>
std::vector<Published> cite(const char* paper, const char* table, const std::array<const char*, N>& hardware,
                            const std::array<double, N>& times, bool transfers = true) {
  std::vector<Published> published;
  for (std::size_t i = 0; i < N; ++i) published.push_back({paper, table, hardware[i], times[i], transfers});
  return published;
}

TreeSet gpu_set(std::size_t index) {
  const GpuLine& line = kTableVII[index];
  TreeSet::Times encrypt{"encrypt", cite(kGpuPaper, "VII", kTitans, line.encrypt)};
  TreeSet::Times changing{"eval-changing", cite(kGpuPaper, "VII", kTitans, line.changing)};
  std::vector<TreeSet::Times> times{{"eval-fixed", cite(kGpuPaper, "VII", kTitans, line.fixed)}};
  if (index < std::size(kTableII)) {
    const auto on_cpu = [](double ms) { return Published{kGpuPaper, "II", "Core i7-4720HQ", ms}; };
    encrypt.published.push_back(on_cpu(kTableII[index].encrypt));
    changing.published.push_back(on_cpu(kTableII[index].changing));
    times.push_back({"keygen", {on_cpu(kTableII[index].keygen)}});
    times.push_back({"decrypt", {on_cpu(kTableII[index].decrypt)}});
  }
  times.insert(times.begin(), {encrypt, changing});
  const std::string name = "paper=gpu,attributes=" + std::to_string(line.attributes);
  return {name, line.attributes, line.attributes, line.log_q, line.n, 1, times};
}

std::vector<Published> cite(const PubSubTimes& times, const char* table, const char* kernels_table) {
  std::vector<Published> published = cite(kPubSubPaper, table, kCards, times.with_transfers);
  published.push_back({kPubSubPaper, table, "Core i9-11900K", times.on_cpu});
  const std::vector<Published> kernels = cite(kPubSubPaper, kernels_table, kCards, times.kernels_only, false);
  published.insert(published.end(), kernels.begin(), kernels.end());
  return published;
}

TreeSet pubsub_set(const PubSubLine& line) {
  const std::string name = "paper=pubsub,attributes=" + std::to_string(line.attributes);
  const std::vector<TreeSet::Times> times{{"encrypt", cite(line.encrypt, "6", "7")},
                                          {"eval-changing", cite(line.changing, "4", "5")},
                                          {"eval-fixed", {}}};
  return {name, line.attributes, line.attributes, line.log_q, line.n, line.base_bits, times};
}

TreeSet scenario_set(const ScenarioLine& line) {
  const std::string name =
      "attributes=" + std::to_string(line.attributes) + ",policy=" + std::to_string(line.leaves);
  const std::vector<TreeSet::Times> times{{"encrypt", cite(kPubSubPaper, "8", kCards, line.encrypt)},
                                          {"eval-changing", cite(kPubSubPaper, "8", kCards, line.changing)}};
  return {name, line.attributes, line.leaves, line.log_q, line.n, line.base_bits, times};
}

}  // namespace

std::vector<TreeSet> tree_sets() {
  std::vector<TreeSet> sets;
  for (std::size_t i = 0; i < std::size(kTableVII); ++i) sets.push_back(gpu_set(i));
  for (const PubSubLine& line : kTables4To7) sets.push_back(pubsub_set(line));
  for (const ScenarioLine& line : kTable8) sets.push_back(scenario_set(line));
  return sets;
}

}  // namespace latcrypt::bench::paper
