#pragma once

// A CoreSet has a word for each processor group.

#include "platform/platform.h"
#include "platform/windows/win32.h"

namespace tensor::platform {

// A thread runs within one group. This deals out each group's cores once for every core that it
// has.
GROUP_AFFINITY group_for_turn(const CoreSet& cores, unsigned turn);

// How many of the machine's cores a job's limit is worth, rounded up.
int cores_within(const JOBOBJECT_CPU_RATE_CONTROL_INFORMATION& limit, int machine_cores);

}  // namespace tensor::platform
