// What every kernel uses: the element types, 16-byte packs, and the walk over strided tensors.
// Upstream: c10/util/Half.h, ATen/OpMathType.h, and ATen/cuda/detail/OffsetCalculator.cuh.
//
// runtime.py compiles each .cu file once for each dtype, after this header and a line such as
// `using T = float32`. One of the macros BOOLEAN, INTEGER, FLOATING and COMPLEX is then 1.
// It also defines VECTORIZED, as 0 or 1, and MAX_DIMS.
#pragma once
#include <cuda_fp16.h>

#include "complex.cuh"

// One source serves signed and unsigned T, so nvcc need not warn that `x < 0` can be pointless.
#pragma nv_diag_suppress 186, 514

#define DEVICE __device__ __forceinline__
#define KERNEL extern "C" __global__ void  // unmangled, so that Python can ask for it by name

constexpr int THREADS = 256;  // in a block
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

using uint8 = unsigned char;
using int8 = signed char;
using int16 = short;
using int32 = int;
using int64 = long long;
using uint64 = unsigned long long;
using float32 = float;
using float64 = double;
using complex64 = Complex<float>;
using complex128 = Complex<double>;

// The two 16-bit floats only store numbers. Arithmetic is done in float.
struct float16 {
  __half bits;
  float16() = default;
  DEVICE float16(float x) : bits(__float2half(x)) {}
  DEVICE operator float() const { return __half2float(bits); }
};

struct bfloat16 {
  unsigned short bits;  // the upper half of a float, rounded to nearest and then to even
  bfloat16() = default;
  DEVICE bfloat16(float x) {
    unsigned wide = __float_as_uint(x);
    bits = x != x ? 0x7fc0 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }
  DEVICE operator float() const { return __uint_as_float(unsigned(bits) << 16); }
};

// Math<T> is the type in which T's arithmetic is done.
template <class T> struct MathOf { using type = T; };
template <> struct MathOf<float16> { using type = float; };
template <> struct MathOf<bfloat16> { using type = float; };
template <class T> using Math = typename MathOf<T>::type;

// N neighbouring elements. The alignment lets the compiler move up to 16 bytes in one
// instruction, which is what it takes to keep a GPU's memory busy.
template <class T, int N>
struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) Pack {
  T items[N];
  DEVICE T &operator[](int i) { return items[i]; }
  DEVICE const T &operator[](int i) const { return items[i]; }
};

template <int N, class T>
DEVICE Pack<T, N> load_pack(const T *address) {
  return *reinterpret_cast<const Pack<T, N> *>(address);
}

template <int N, class T>
DEVICE void store_pack(T *address, const Pack<T, N> &pack) {
  *reinterpret_cast<Pack<T, N> *>(address) = pack;
}

// This thread's number in a one-dimensional grid. It passes 2^31 for large tensors.
DEVICE int64 global_thread() { return int64(blockIdx.x) * THREADS + threadIdx.x; }

// Turns an element's number into its offset in each of N tensors of one shape. Made by indexer.py.
template <int N>
struct Indexer {
  struct Offsets {
    int64 of[N];
  };
  struct Dim {
    uint64 size, magic, shift;
    int64 strides[N];
  };

  int64 count;         // of elements
  int64 ndim;          // at least 1; and 1 for contiguous tensors, whose dimensions merge
  Dim dims[MAX_DIMS];  // the fastest first

  DEVICE Offsets operator()(uint64 i) const {
    Offsets offsets = {};
    int last = int(ndim) - 1;
#pragma unroll 1
    for (int d = 0; d < last; d++) {
      // i / size. A GPU has no instruction to divide, so multiply by a prepared reciprocal.
      uint64 rest = (__umul64hi(i, dims[d].magic) + i) >> dims[d].shift;
      int64 position = i - rest * dims[d].size;
      for (int n = 0; n < N; n++) offsets.of[n] += position * dims[d].strides[n];
      i = rest;
    }
    for (int n = 0; n < N; n++) offsets.of[n] += int64(i) * dims[last].strides[n];
    return offsets;
  }
};

// The `value` of another lane of this warp. The hardware moves 4 bytes at a time.
template <class Value>
DEVICE Value shuffle(Value value, int lane) {
  unsigned words[(sizeof value + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  for (unsigned &word : words) word = __shfl_sync(ALL_LANES, word, lane);
  memcpy(&value, words, sizeof value);
  return value;
}
