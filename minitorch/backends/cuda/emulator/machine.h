// All that a compiled kernel and the scheduler know about each other.
#pragma once
#include <stddef.h>

#define EMULATOR_VISIBLE extern "C" __attribute__((visibility("default")))

struct uint3 {
  unsigned x, y, z;
};

struct Machine {
  uint3 thread_idx, block_idx, block_dim, grid_dim;  // of the thread that is running
  // Waits for every thread of the block that has not returned.
  void (*block_barrier)();
  // Waits for the lanes in `mask`, and returns the 32 values that the warp's lanes brought.
  const unsigned long long *(*warp_barrier)(unsigned mask, unsigned long long value);
  // Stops the grid, and does not return.
  void (*fault)(const char *why);
};

// Runs a kernel as the current thread. The parameters are laid out as a C struct.
using Entry = void (*)(Machine *machine, const char *parameters, size_t size);
