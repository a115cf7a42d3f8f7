// The toolkit's header of this name, cut down to IEEE half precision and its two conversions.
#pragma once

struct __half {
  unsigned short bits;  // a sign, 5 bits of exponent and 10 of fraction
};

inline float __half2float(__half x) {
  unsigned magnitude = x.bits & 0x7fff, sign = (x.bits & 0x8000u) << 16;
  if (magnitude >= 0x7c00) return __uint_as_float(sign | 0x7f800000 | magnitude << 13);  // inf, NaN
  // The exponents' biases differ by 112, and a multiplication also normalises subnormals.
  return __uint_as_float(sign | magnitude << 13) * 0x1p112f;
}

inline __half __float2half(float x) {
  unsigned sign = __float_as_uint(x) >> 16 & 0x8000, bits = __float_as_uint(fabsf(x)), magnitude;
  if (x != x) magnitude = 0x7e00;
  else if (fabsf(x) >= 65520) magnitude = 0x7c00;
  else if (fabsf(x) < 0x1p-14f) magnitude = unsigned(rintf(fabsf(x) * 0x1p24f));  // subnormal
  else magnitude = (bits - (112u << 23) + 0xfff + (bits >> 13 & 1)) >> 13;  // to nearest, then even
  return {static_cast<unsigned short>(sign | magnitude)};
}
