#include "platform/windows/cores.h"

#include <algorithm>
#include <bit>

namespace tensor::platform {
namespace {

constexpr int kCoresInAGroup = 64;
constexpr int kWholeRate = 10'000;

int count_of(const CoreSet& cores) {
  int count = 0;
  for (const uint64_t word : cores) count += std::popcount(word);
  return count;
}

uint64_t whole_group(WORD group) {
  const DWORD count = GetActiveProcessorCount(group);
  return count < kCoresInAGroup ? (uint64_t{1} << count) - 1 : UINT64_MAX;
}

// Those that our job allows, or else all.
CoreSet cores_of_every_group() {
  CoreSet cores{};
  std::array<GROUP_AFFINITY, CoreSet().size()> groups{};
  DWORD bytes = 0;
  if (QueryInformationJobObject(nullptr, JobObjectGroupInformationEx, groups.data(), sizeof(groups),
                                &bytes) != 0) {
    for (const GROUP_AFFINITY& group : std::span(groups).first(bytes / sizeof(groups[0]))) {
      cores[group.Group] = group.Mask;
    }
  }
  if (count_of(cores) != 0) return cores;
  for (WORD group = 0; group < GetActiveProcessorGroupCount(); ++group) {
    cores[group] = whole_group(group);
  }
  return cores;
}

bool confine_to(const GROUP_AFFINITY& cores) {
  return SetThreadGroupAffinity(GetCurrentThread(), &cores, nullptr) != 0;
}

}  // namespace

GROUP_AFFINITY group_for_turn(const CoreSet& cores, unsigned turn) {
  auto rest = static_cast<int>(turn % std::max(count_of(cores), 1));
  for (size_t group = 0; group < cores.size(); ++group) {
    rest -= std::popcount(cores[group]);
    if (rest < 0) return {.Mask = cores[group], .Group = static_cast<WORD>(group)};
  }
  return {};
}

// A weight is no limit, and nor is a rate that is not a hard cap. MinGW has no name for MaxRate.
int cores_within(const JOBOBJECT_CPU_RATE_CONTROL_INFORMATION& limit, int machine_cores) {
  const auto has = [&](DWORD flag) { return (limit.ControlFlags & flag) != 0; };
  const int rate = !has(JOB_OBJECT_CPU_RATE_CONTROL_ENABLE)        ? kWholeRate
                   : has(JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP)     ? limit.CpuRate
                   : has(JOB_OBJECT_CPU_RATE_CONTROL_MIN_MAX_RATE) ? HIWORD(limit.CpuRate)
                                                                   : kWholeRate;
  return (rate * machine_cores + kWholeRate - 1) / kWholeRate;
}

// Windows tells of one group for a thread. If it may use all of that, nobody has confined it.
CoreSet allowed_cores() {
  GROUP_AFFINITY own{};
  GetThreadGroupAffinity(GetCurrentThread(), &own);
  if (GetActiveProcessorGroupCount() > 1 && own.Mask == whole_group(own.Group)) {
    return cores_of_every_group();
  }
  CoreSet cores{};
  cores[own.Group] = own.Mask;
  return cores;
}

int available_cores() {
  JOBOBJECT_CPU_RATE_CONTROL_INFORMATION limit{};
  QueryInformationJobObject(nullptr, JobObjectCpuRateControlInformation, &limit, sizeof(limit),
                            nullptr);
  const auto machine_cores = static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
  return std::max(std::min(count_of(allowed_cores()), cores_within(limit, machine_cores)), 1);
}

int this_core() {
  PROCESSOR_NUMBER core{};
  GetCurrentProcessorNumberEx(&core);
  return core.Group * kCoresInAGroup + core.Number;
}

bool leave_core(int core, int fewest) {
  GROUP_AFFINITY own{};
  if (count_of(allowed_cores()) < fewest || GetThreadGroupAffinity(GetCurrentThread(), &own) == 0) {
    return false;
  }
  GROUP_AFFINITY others = own;
  others.Mask &= ~(KAFFINITY{1} << core % kCoresInAGroup);
  // An empty mask would stand for the whole group.
  return others.Mask != 0 && confine_to(others) && confine_to(own);
}

}  // namespace tensor::platform
