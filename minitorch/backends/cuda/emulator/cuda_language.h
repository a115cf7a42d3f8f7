// What nvcc gives every .cu file, in plain C++: CUDA's keywords, built-in variables and the
// commoner device functions. A function that is missing here is a compile error, and most take
// one line to add.
#pragma once
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <utility>

#include "machine.h"

#ifndef __global__  // the driver keeps the word while it looks for kernels
#define __global__
#endif
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static  // one block runs at a time, so its threads can share a static variable

#define threadIdx (emulator::machine->thread_idx)
#define blockIdx (emulator::machine->block_idx)
#define blockDim (emulator::machine->block_dim)
#define gridDim (emulator::machine->grid_dim)
constexpr int warpSize = 32;

namespace emulator {

static Machine *machine;

template <class To, class From>
To bits_as(From from) {
  To to{};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

inline int lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

template <class T>
T shuffle(unsigned mask, T value, int source_lane) {
  static_assert(sizeof(T) <= 8, "a shuffle moves at most 8 bytes");
  return bits_as<T>(machine->warp_barrier(mask, bits_as<unsigned long long>(value))[source_lane]);
}

// Calls a kernel with parameters that lie one after another, each at its own alignment.
template <class... Parameter, size_t... i>
void call(void (*kernel)(Parameter...), const char *packed, size_t size,
          std::index_sequence<i...>) {
  size_t offsets[sizeof...(Parameter) + 1], end = 0;
  ((offsets[i] = (end + alignof(Parameter) - 1) / alignof(Parameter) * alignof(Parameter),
    end = offsets[i] + sizeof(Parameter)),
   ...);
  if (end != size) machine->fault("it was given parameters of the wrong size");
  kernel(*reinterpret_cast<const Parameter *>(packed + offsets[i])...);
}

template <class... Parameter>
void call(void (*kernel)(Parameter...), const char *packed, size_t size) {
  call(kernel, packed, size, std::index_sequence_for<Parameter...>());
}

}  // namespace emulator

#define EMULATOR_EXPORT(kernel)                                                                \
  EMULATOR_VISIBLE void emulated_##kernel(Machine *machine, const char *packed, size_t size) { \
    emulator::machine = machine;                                                               \
    emulator::call(kernel, packed, size);                                                      \
  }

inline void __syncthreads() { emulator::machine->block_barrier(); }
inline void __syncwarp(unsigned mask = ~0u) { emulator::machine->warp_barrier(mask, 0); }

// A lane whose source lies outside its group of `width` lanes keeps its own value.
#define EMULATOR_SHUFFLE(name, source)                                                          \
  template <class T>                                                                            \
  T name(unsigned mask, T value, int n, int width = warpSize) {                                 \
    int me = emulator::lane(), first = me / width * width, from = source;                       \
    return emulator::shuffle(mask, value, from / width == me / width && from >= 0 ? from : me); \
  }
EMULATOR_SHUFFLE(__shfl_sync, first + (n & (width - 1)))
EMULATOR_SHUFFLE(__shfl_up_sync, me - n)
EMULATOR_SHUFFLE(__shfl_down_sync, me + n)
EMULATOR_SHUFFLE(__shfl_xor_sync, me ^ n)

// Threads switch only at barriers, so nothing can come between the read and the write.
#define EMULATOR_ATOMIC(name, T, result) \
  inline T name(T *address, T value) {   \
    T old = *address;                    \
    *address = result;                   \
    return old;                          \
  }
#define EMULATOR_INTEGER_ATOMICS(T)                                      \
  EMULATOR_ATOMIC(atomicAdd, T, old + value)                             \
  EMULATOR_ATOMIC(atomicExch, T, value)                                  \
  EMULATOR_ATOMIC(atomicMax, T, value > old ? value : old)               \
  EMULATOR_ATOMIC(atomicMin, T, value < old ? value : old)               \
  inline T atomicCAS(T *address, T expected, T value) {                  \
    return atomicExch(address, *address == expected ? value : *address); \
  }
EMULATOR_INTEGER_ATOMICS(int)
EMULATOR_INTEGER_ATOMICS(unsigned)
EMULATOR_INTEGER_ATOMICS(unsigned long long)
EMULATOR_ATOMIC(atomicAdd, float, old + value)
EMULATOR_ATOMIC(atomicAdd, double, old + value)

#define EMULATOR_ORDER(T)                                    \
  inline T min(T a, T b) { return a < b || b != b ? a : b; } \
  inline T max(T a, T b) { return a > b || b != b ? a : b; }
EMULATOR_ORDER(int)
EMULATOR_ORDER(unsigned)
EMULATOR_ORDER(long long)
EMULATOR_ORDER(float)
EMULATOR_ORDER(double)

struct __align__(8) float2 { float x, y; };
struct __align__(16) float4 { float x, y, z, w; };
inline float2 make_float2(float x, float y) { return {x, y}; }
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }

inline unsigned __float_as_uint(float x) { return emulator::bits_as<unsigned>(x); }
inline float __uint_as_float(unsigned x) { return emulator::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return emulator::bits_as<long long>(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
