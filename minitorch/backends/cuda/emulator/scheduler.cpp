// Runs a grid on the CPU. Blocks run one after another, which CUDA allows: they may not wait for
// each other. The threads of a block do wait for each other, so each is a fiber with a stack of
// its own. A fiber runs until it returns or meets a barrier, and then the next one takes its turn.
#undef _FORTIFY_SOURCE    // its longjmp refuses to land on another stack
#define _XOPEN_SOURCE 700  // for ucontext.h
#include <setjmp.h>
#include <stdio.h>
#include <ucontext.h>

#include "machine.h"

namespace {

constexpr unsigned MAX_THREADS = 1024, WARP = 32;
constexpr size_t STACK_BYTES = 128 * 1024 + 64;  // the odd size spreads them over the CPU's cache

enum State { READY, AT_BLOCK_BARRIER, AT_WARP_BARRIER, RETURNED };

struct Fiber {
  State state;
  bool started;
  uint3 index;
  unsigned mask;             // the lanes that it waits for, at a warp barrier
  unsigned long long value;  // what it brings them
  jmp_buf resume;
};

Fiber fibers[MAX_THREADS], *current;
alignas(64) char stacks[MAX_THREADS][STACK_BYTES];
unsigned long long exchanged[MAX_THREADS];  // the values of each warp's last barrier
jmp_buf scheduler;

Machine machine;
Entry kernel;
const char *parameters;
size_t parameters_size;
const char *failure;

// ucontext can start a fiber, but makes a system call at every switch; _longjmp makes none.
void suspend(State state) {
  current->state = state;
  if (!_setjmp(current->resume)) _longjmp(scheduler, 1);
}

void fiber_main() {
  for (;; suspend(RETURNED)) kernel(&machine, parameters, parameters_size);
}

void resume(Fiber *fiber) {
  current = fiber;
  machine.thread_idx = fiber->index;
  if (_setjmp(scheduler)) return;
  if (current->started) _longjmp(current->resume, 1);
  current->started = true;
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack.ss_sp = stacks[current - fibers];
  start.uc_stack.ss_size = STACK_BYTES;
  makecontext(&start, fiber_main, 0);
  setcontext(&start);
}

void block_barrier() { suspend(AT_BLOCK_BARRIER); }

const unsigned long long *warp_barrier(unsigned mask, unsigned long long value) {
  current->mask = mask;
  current->value = value;
  suspend(AT_WARP_BARRIER);
  return exchanged + (current - fibers) / WARP * WARP;
}

void fault(const char *why) {
  failure = why;
  _longjmp(scheduler, 1);
}

// Wakes the lanes that wait with this thread, if all of them have arrived or returned.
bool release_warp(unsigned thread, unsigned threads) {
  unsigned first = thread / WARP * WARP, mask = fibers[thread].mask, arrived = 0;
  for (unsigned lane = 0; lane < WARP && first + lane < threads; lane++) {
    const Fiber &other = fibers[first + lane];
    if (!(mask >> lane & 1) || other.state == RETURNED) continue;
    if (other.state != AT_WARP_BARRIER || other.mask != mask) return false;
    arrived |= 1u << lane;
  }
  for (unsigned lane = 0; lane < WARP; lane++) {
    if (!(arrived >> lane & 1)) continue;
    exchanged[first + lane] = fibers[first + lane].value;
    fibers[first + lane].state = READY;
  }
  return arrived != 0;
}

// Called when no thread can run. Returns whether some now can.
bool release_barriers(unsigned threads) {
  bool warps_wait = false, released = false;
  for (unsigned t = 0; t < threads; t++) {
    if (fibers[t].state != AT_WARP_BARRIER) continue;
    warps_wait = true;
    released |= release_warp(t, threads);
  }
  if (warps_wait) {
    if (!released) failure = "deadlock: a warp operation waits for a lane that never reaches it";
    return released;
  }
  for (unsigned t = 0; t < threads; t++) {
    if (fibers[t].state != AT_BLOCK_BARRIER) continue;
    fibers[t].state = READY;
    released = true;
  }
  return released;
}

void run_block(unsigned threads) {
  for (unsigned t = 0; t < threads; t++) fibers[t].state = READY;
  do {
    for (unsigned t = 0; t < threads && !failure; t++)
      if (fibers[t].state == READY) resume(&fibers[t]);
  } while (!failure && release_barriers(threads));
}

uint3 unflatten(unsigned long long i, uint3 size) {
  return {unsigned(i % size.x), unsigned(i / size.x % size.y), unsigned(i / size.x / size.y)};
}

}  // namespace

// Returns why the grid failed, or null.
EMULATOR_VISIBLE const char *run_grid(Entry entry, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, const char *packed, unsigned size) {
  unsigned long long blocks = 1ull * grid_x * grid_y * grid_z;
  unsigned threads = block_x * block_y * block_z;
  if (!blocks || grid_x >> 31 || grid_y >> 16 || grid_z >> 16) return "no GPU takes this grid";
  if (!threads || threads > MAX_THREADS) return "no GPU takes this block";

  machine = {{}, {}, {block_x, block_y, block_z}, {grid_x, grid_y, grid_z},
             block_barrier, warp_barrier, fault};
  kernel = entry, parameters = packed, parameters_size = size, failure = nullptr;
  for (unsigned t = 0; t < threads; t++) fibers[t].index = unflatten(t, machine.block_dim);
  for (unsigned long long block = 0; block < blocks && !failure; block++) {
    machine.block_idx = unflatten(block, machine.grid_dim);
    run_block(threads);
  }
  if (failure)  // some fibers stand in the middle of the kernel: start them afresh next time
    for (Fiber &fiber : fibers) fiber.started = false;
  fflush(stdout);  // what the kernel printed
  return failure;
}
