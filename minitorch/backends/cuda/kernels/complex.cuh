// Complex numbers and their elementary functions. Upstream: c10/util/complex.h and complex_math.h.
// Simplified: where a part is infinite or NaN, the result may differ from C99's annex G.
#pragma once

template <class R>
struct Complex {
  R re, im;

  Complex() = default;
  __device__ Complex(R re, R im = 0) : re(re), im(im) {}

  friend __device__ bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend __device__ bool operator!=(Complex a, Complex b) { return !(a == b); }
  friend __device__ Complex operator-(Complex z) { return {-z.re, -z.im}; }
  friend __device__ Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend __device__ Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend __device__ Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  // Smith's method: dividing through by b's larger part avoids squaring it, which could overflow.
  friend __device__ Complex operator/(Complex a, Complex b) {
    if (b == 0) return {a.re / fabs(b.re), a.im / fabs(b.im)};
    if (fabs(b.re) < fabs(b.im)) a = times_i(a), b = times_i(b);
    R ratio = b.im / b.re, scale = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
  }

  friend __device__ Complex times_i(Complex z) { return {-z.im, z.re}; }
  friend __device__ Complex scaled(Complex z, R factor) { return {z.re * factor, z.im * factor}; }
  friend __device__ Complex conjugate(Complex z) { return {z.re, -z.im}; }
  friend __device__ R magnitude(Complex z) { return hypot(z.re, z.im); }
  friend __device__ R phase(Complex z) { return atan2(z.im, z.re); }

  friend __device__ Complex sqrt(Complex z) {
    if (z == 0) return {0, z.im};
    if (isinf(z.im)) return {R(INFINITY), z.im};
    // Find the larger part first, from a sum that cannot cancel.
    R large = sqrt(magnitude(z) / 2 + fabs(z.re) / 2), small = fabs(z.im) / (2 * large);
    if (z.re >= 0) return {large, copysign(small, z.im)};
    return {small, copysign(large, z.im)};
  }
  friend __device__ Complex rsqrt(Complex z) { return 1 / sqrt(z); }

  friend __device__ Complex exp(Complex z) {
    if (z.im == 0) return {exp(z.re), z.im};
    return scaled(Complex(cos(z.im), sin(z.im)), exp(z.re));
  }
  friend __device__ Complex expm1(Complex z) {
    if (z.im == 0) return {expm1(z.re), z.im};
    R half = sin(z.im / 2);
    return {expm1(z.re) * cos(z.im) - 2 * half * half, exp(z.re) * sin(z.im)};
  }

  friend __device__ Complex log(Complex z) { return {log(magnitude(z)), phase(z)}; }
  friend __device__ Complex log2(Complex z) { return scaled(log(z), R(1.4426950408889634)); }
  friend __device__ Complex log10(Complex z) { return scaled(log(z), R(0.4342944819032518)); }
  friend __device__ Complex log1p(Complex z) {
    Complex sum(1 + z.re, z.im);
    if (magnitude(z) > R(0.5)) return log(sum);
    return {log1p(z.re * (2 + z.re) + z.im * z.im) / 2, phase(sum)};
  }
  friend __device__ Complex pow(Complex a, Complex b) {
    if (b == 0) return 1;
    return a == 0 && b.re > 0 ? 0 : exp(b * log(a));
  }

  friend __device__ Complex sin(Complex z) {
    return {sin(z.re) * cosh(z.im), cos(z.re) * sinh(z.im)};
  }
  friend __device__ Complex cos(Complex z) {
    return {cos(z.re) * cosh(z.im), -sin(z.re) * sinh(z.im)};
  }
  friend __device__ Complex tanh(Complex z) {  // by the addition formula, which cannot overflow
    R x = tanh(z.re), y = tan(z.im);
    return Complex(x, y) / Complex(1, x * y);
  }
  friend __device__ Complex tan(Complex z) { return -times_i(tanh(times_i(z))); }
  friend __device__ Complex atan(Complex z) {
    return scaled(times_i(log1p(-times_i(z)) - log1p(times_i(z))), R(0.5));
  }
};
