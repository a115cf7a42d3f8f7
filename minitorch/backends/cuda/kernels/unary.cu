// Pointwise functions of one operand, a row each. Upstream: ATen/native/cuda/Unary*Kernel.cu.
#include "pointwise.cuh"

using M = Math<T>;

#define UNARY(name, Out, expression)                                            \
  KERNEL unary_##name(Out *out, Input<T> in, Work<2> work) {                    \
    pointwise<WIDTH<T, Out>, 1>(work, [](M x) { return expression; }, out, in); \
  }

#if FLOATING || COMPLEX
UNARY(reciprocal, T, M(1) / x)
UNARY(sqrt, T, sqrt(x))
UNARY(rsqrt, T, rsqrt(x))
UNARY(exp, T, exp(x))
UNARY(expm1, T, expm1(x))
UNARY(log, T, log(x))
UNARY(log1p, T, log1p(x))
UNARY(log2, T, log2(x))
UNARY(log10, T, log10(x))
UNARY(sin, T, sin(x))
UNARY(cos, T, cos(x))
UNARY(tan, T, tan(x))
UNARY(atan, T, atan(x))
UNARY(tanh, T, tanh(x))
UNARY(sigmoid, T, M(1) / (M(1) + exp(-x)))
#endif

#if !BOOLEAN
UNARY(neg, T, -x)
#endif

#if COMPLEX
using Real = decltype(T::re);
UNARY(abs, Real, magnitude(x))
UNARY(angle, Real, phase(x))
UNARY(conj, T, conjugate(x))
#else
UNARY(conj, T, x)
UNARY(sign, T, M((x > 0) - (x < 0)))
UNARY(relu, T, x < 0 ? M(0) : x)  // written so that NaN passes through
#endif

#if FLOATING
UNARY(abs, T, fabs(x))
UNARY(angle, T, x != x ? x : x < 0 ? M(3.141592653589793) : M(0))
UNARY(erf, T, erf(x))
UNARY(floor, T, floor(x))
UNARY(ceil, T, ceil(x))
UNARY(round, T, rint(x))  // halves go to the even neighbour
UNARY(trunc, T, trunc(x))
#endif

#if INTEGER || BOOLEAN
UNARY(abs, T, x < 0 ? -x : x)
UNARY(bitwise_not, T, x ^ M(-1))  // M(-1) has every bit set, and for a bool is true
UNARY(floor, T, x)
UNARY(ceil, T, x)
UNARY(round, T, x)
UNARY(trunc, T, x)
#endif
