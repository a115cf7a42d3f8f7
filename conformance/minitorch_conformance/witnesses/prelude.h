// What every witness may use. It is C++11, so that it builds against every recorded release.
#pragma once
#include <ATen/Dispatch.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/saved_variable.h>
#include <torch/csrc/autograd/variable.h>
#include <torch/torch.h>

#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <type_traits>
#include <unordered_set>
#include <vector>

namespace autograd = torch::autograd;
using autograd::Variable;

// text(x) writes a value as `text` in outcomes.py does. A tensor is its dtype and sizes.
inline std::string text(bool value) { return value ? "true" : "false"; }
inline std::string text(signed char value) { return std::to_string(value); }
inline std::string text(at::ScalarType value) { return at::toString(value); }
inline std::string text(at::Backend value) { return at::toString(value); }

template <class T>
typename std::enable_if<!std::is_base_of<at::Tensor, T>::value, std::string>::type
text(const T& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

inline std::string text(const at::Tensor& t) { return text(t.scalar_type()) + " " + text(t.sizes()); }

// The elements, as Python's tolist() nests them.
inline std::string values(const at::Tensor& t) {
  if (t.dim() == 0) return text(t.item<double>());
  std::string list;
  for (int64_t i = 0; i < t.size(0); ++i) list += (i ? ", " : "") + values(t[i]);
  return "[" + list + "]";
}

// Prints its arguments. Everything that one witness shows is joined by commas.
inline void show() {}
template <class First, class... Rest>
void show(const First& first, const Rest&... rest) {
  std::cout << text(first) << ", ";
  show(rest...);
}

// Whether an expression throws.
#define THROWS(...) \
  [&] { try { (void)(__VA_ARGS__); return false; } catch (const std::exception&) { return true; } }()

// Python's `_version`, which C++ called current_version() while Variable was a class of its own.
template <class V> auto version_of(const V& v, int) -> decltype(v._version()) { return v._version(); }
template <class V> int64_t version_of(const V& v, long) { return v.current_version(); }
inline int64_t version(const Variable& v) { return version_of(v, 0); }

// Runs a witness in a child process, so that a crash or a global setting stays its own.
inline void run_witness(int number, void (*witness)()) {
  std::cout << "\n@witness " << number << '\n' << std::flush;
  if (fork() == 0) {
    alarm(30);
    try {
      witness();
    } catch (const std::exception& error) {
      std::cout << "@throws " << error.what();
    }
    std::cout << std::flush;
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != 0) std::cout << "@crash wait status " << (status & 0xff7f);
}
