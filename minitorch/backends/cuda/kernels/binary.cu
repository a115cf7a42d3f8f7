// Pointwise functions of two operands, a row each, and `where`.
// Upstream: ATen/native/cuda/Binary*Kernel.cu and c10/util/generic_math.h.
#include "pointwise.cuh"

using M = Math<T>;

#define BINARY(name, Out, expression)                                                            \
  KERNEL binary_##name(Out *out, Input<T> left, Input<T> right, Work<3> work) {                  \
    pointwise<WIDTH<T, Out>, 1, 2>(work, [](M a, M b) { return expression; }, out, left, right); \
  }

KERNEL where(T *out, Input<bool> condition, Input<T> left, Input<T> right, Work<4> work) {
  auto choose = [](bool chosen, M a, M b) { return chosen ? a : b; };
  pointwise<WIDTH<T, T>, 1, 2, 3>(work, choose, out, condition, left, right);
}

BINARY(add, T, a + b)
BINARY(mul, T, a * b)
BINARY(eq, bool, a == b)
BINARY(ne, bool, a != b)

#if !BOOLEAN
BINARY(sub, T, a - b)
#endif

#if !COMPLEX
DEVICE M conjugate(M x) { return x; }
BINARY(lt, bool, a < b)
BINARY(le, bool, a <= b)
BINARY(gt, bool, a > b)
BINARY(ge, bool, a >= b)
BINARY(maximum, T, a > b || a != a ? a : b)  // NaN wins, unlike in fmax
BINARY(minimum, T, a < b || a != a ? a : b)
BINARY(threshold_backward, T, b <= 0 ? M(0) : a)
#endif

#if FLOATING || COMPLEX
BINARY(div, T, a / b)
BINARY(pow, T, b == M(2) ? a * a : pow(a, b))
BINARY(tanh_backward, T, a * conjugate(M(1) - b * b))
BINARY(sigmoid_backward, T, a * conjugate((M(1) - b) * b))
#endif

// C rounds a quotient towards zero and Python rounds it down. They differ when the remainder that
// C leaves has the opposite sign to the divisor.
#if FLOATING || INTEGER
DEVICE bool rounded_up(M rest, M divisor) { return rest != 0 && (rest < 0) != (divisor < 0); }
DEVICE M python_rest(M rest, M divisor) {
  return rounded_up(rest, divisor) ? rest + divisor : rest;
}
#endif

#if FLOATING
// floor(a / b) is wrong when a / b rounds up to a whole number, as 1 / 0.1 does.
DEVICE M floor_divide(M a, M b) {
  if (b == 0) return a / b;
  M rest = fmod(a, b), quotient = (a - rest) / b - rounded_up(rest, b), whole = floor(quotient);
  if (quotient == 0) return copysign(M(0), a / b);
  return quotient - whole > M(0.5) ? whole + 1 : whole;
}

BINARY(floor_divide, T, floor_divide(a, b))
BINARY(trunc_divide, T, trunc(a / b))
BINARY(fmod, T, fmod(a, b))
BINARY(remainder, T, python_rest(fmod(a, b), b))
BINARY(atan2, T, atan2(a, b))
#endif

#if INTEGER
// C leaves x / 0 undefined (type.py raises first), and also the lowest integer divided by -1.
DEVICE M quotient(M a, M b) { return b == 0 ? 0 : b == -1 ? -a : a / b; }
DEVICE M rest(M a, M b) { return b == 0 || b == -1 ? 0 : a % b; }

DEVICE M power(M base, M exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? (exponent & 1 ? base : 1) : 0;
  uint64 result = 1;  // unsigned, so that overflow wraps
  for (uint64 square = base; exponent; exponent >>= 1, square *= square)
    if (exponent & 1) result *= square;
  return result;
}

// C leaves it undefined to shift by a negative count, or by the width or more.
constexpr int BITS = 8 * sizeof(T);
DEVICE bool shifts_all_out(M count) { return uint64(count) >= BITS; }

BINARY(floor_divide, T, quotient(a, b) - rounded_up(rest(a, b), b))
BINARY(trunc_divide, T, quotient(a, b))
BINARY(fmod, T, rest(a, b))
BINARY(remainder, T, python_rest(rest(a, b), b))
BINARY(pow, T, power(a, b))
BINARY(bitwise_left_shift, T, shifts_all_out(b) ? 0 : uint64(a) << b)
BINARY(bitwise_right_shift, T, shifts_all_out(b) ? -(a < 0) : a >> b)
#endif

#if INTEGER || BOOLEAN
BINARY(bitwise_and, T, a & b)
BINARY(bitwise_or, T, a | b)
BINARY(bitwise_xor, T, a ^ b)
#endif
