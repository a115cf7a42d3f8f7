// Random numbers. Upstream: ATen/native/cuda/DistributionTemplates.h, over cuRAND's Philox.
//
// Threads cannot take turns at one stream. So the generator has no state: element i is a
// scrambling of the counter i under a key, and each launch gets a new key.

struct Bits {
  uint64 first, second;
};

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
DEVICE Bits philox(uint64 key, uint64 counter) {
  unsigned a = counter, b = counter >> 32, c = 0, d = 0, key0 = key, key1 = key >> 32;
#pragma unroll
  for (int round = 0; round < 10; round++) {
    uint64 p = uint64(a) * 0xD2511F53u, q = uint64(c) * 0xCD9E8D57u;
    a = unsigned(q >> 32) ^ b ^ key0, b = unsigned(q);
    c = unsigned(p >> 32) ^ d ^ key1, d = unsigned(p);
    key0 += 0x9E3779B9u, key1 += 0xBB67AE85u;
  }
  return {uint64(b) << 32 | a, uint64(d) << 32 | c};
}

#define DISTRIBUTION(name, expression)                                 \
  KERNEL random_##name(T *out, int64 count, uint64 key, uint64 high) { \
    int64 i = global_thread();                                         \
    Bits bits = philox(key, i);                                        \
    if (i < count) out[i] = expression;                                \
  }

#if FLOATING
// In [0, 1). It takes only as many bits as T holds exactly, so it cannot round up to 1.
DEVICE T fraction(uint64 bits) {
  constexpr int DIGITS = sizeof(T) == 4 ? 24 : 53;
  return T(bits >> (64 - DIGITS)) / T(1ull << DIGITS);
}

// The Box-Muller transform.
DEVICE T normal(T u, T v) { return sqrt(-2 * log(1 - u)) * cos(T(6.283185307179586) * v); }

DISTRIBUTION(uniform, fraction(bits.first))
DISTRIBUTION(normal, normal(fraction(bits.first), fraction(bits.second)))
#else
// `high` times a fraction of 128 bits, rounded down. A remainder would favour the small values.
DEVICE uint64 below(uint64 high, Bits bits) {
  if (high == 0) return bits.first;  // which stands for 2^64
  uint64 middle = bits.first * high;
  return __umul64hi(bits.first, high) + (middle + __umul64hi(bits.second, high) < middle);
}

DISTRIBUTION(integers, below(high, bits))
#endif
