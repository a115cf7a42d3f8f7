// Reductions over any dimensions. Upstream: ATen/native/cuda/Reduce.cuh.
//
// An output is shared between several threads of a block, its "lanes", and between several blocks
// if there are too few outputs to fill the GPU. Each thread folds its share in registers, the
// lanes combine theirs, and a second kernel combines the blocks'. There are no atomics, so every
// run gives the same bits.

using M = Math<T>;
constexpr int N = !VECTORIZED ? 1 : sizeof(T) < 4 ? 4 : 16 / sizeof(T);  // elements to a load
constexpr int LOADS = 4;  // issued together, so that a thread waits for memory only once

// A reduction is a State with an identity and an associative way to combine two.
struct Sum {
  using Out = T;
  M value;
  static DEVICE Sum identity() { return {M(0)}; }
  static DEVICE Sum of(M x, int64) { return {x}; }
  DEVICE Sum with(Sum other) const { return {M(value + other.value)}; }
  DEVICE Out result() const { return value; }
};

struct Product {
  using Out = T;
  M value;
  static DEVICE Product identity() { return {M(1)}; }
  static DEVICE Product of(M x, int64) { return {x}; }
  DEVICE Product with(Product other) const { return {M(value * other.value)}; }
  DEVICE Out result() const { return value; }
};

#if !COMPLEX
// Whether a is a better maximum (or minimum) than b. NaN beats every number.
template <bool MAX>
DEVICE bool beats(M a, M b) {
  return (MAX ? a > b : a < b) || (a != a && b == b);
}

// The value that beats nothing.
template <bool MAX>
DEVICE M worst() {
#if FLOATING
  return MAX ? -INFINITY : INFINITY;
#else
  M lowest = M(-1) < 0 ? M(uint64(1) << (8 * sizeof(M) - 1)) : M(0);
  return MAX ? lowest : M(~int64(lowest));
#endif
}

template <bool MAX>
struct Extreme {
  using Out = T;
  M value;
  static DEVICE Extreme identity() { return {worst<MAX>()}; }
  static DEVICE Extreme of(M x, int64) { return {x}; }
  DEVICE Extreme with(Extreme other) const {
    return beats<MAX>(other.value, value) ? other : *this;
  }
  DEVICE Out result() const { return value; }
};

template <bool MAX>
struct ArgExtreme {
  using Out = int64;
  M value;
  int64 index;
  static DEVICE ArgExtreme identity() { return {worst<MAX>(), int64(~0ull >> 1)}; }
  static DEVICE ArgExtreme of(M x, int64 index) { return {x, index}; }
  DEVICE ArgExtreme with(ArgExtreme other) const {
    // Of two that tie, the earlier wins.
    bool replace = other.index < index ? !beats<MAX>(value, other.value)
                                       : beats<MAX>(other.value, value);
    return {replace ? other.value : value, replace ? other.index : index};
  }
  DEVICE Out result() const { return index; }
};
#endif

// Combines the states of `lanes` threads that stand `spacing` apart; both are powers of two.
// Partners in one warp trade registers. Those further apart go through shared memory.
template <class State>
DEVICE State combine_lanes(State state, int lanes, int spacing) {
  __shared__ State posted[THREADS];
  int me = threadIdx.y * blockDim.x + threadIdx.x;
  for (int distance = lanes / 2 * spacing; distance >= spacing; distance /= 2) {
    if (distance < WARP) {
      state = state.with(shuffle(state, (me ^ distance) % WARP));
    } else {
      posted[me] = state;
      __syncthreads();
      state = state.with(posted[me ^ distance]);
      __syncthreads();
    }
  }
  return state;
}

// threadIdx.x must follow the input's memory, so that a warp reads neighbouring addresses. If that
// is a reduced dimension (`inner`), x numbers the lanes and a load holds N items of one output.
// If not, x numbers the outputs and a load holds one item for each of N outputs.
template <class State>
DEVICE void reduce(typename State::Out *out, State *partials, const T *__restrict__ in, bool inner,
                   const Indexer<1> &kept, const Indexer<1> &reduced) {
  int lane = inner ? threadIdx.x : threadIdx.y, lanes = inner ? blockDim.x : blockDim.y;
  int64 output = int64(blockIdx.x) * (THREADS / lanes) + (inner ? threadIdx.y : threadIdx.x);
  bool active = output < kept.count;  // the others stay, because the barriers need them

  State states[N];
  for (int n = 0; n < N; n++) states[n] = State::identity();
  if (active) {
    in += kept(output).of[0];
    int64 step = int64(lanes) * gridDim.y;
    for (int64 first = blockIdx.y * lanes + lane; first < reduced.count; first += LOADS * step) {
      Pack<T, N> packs[LOADS];
#pragma unroll
      for (int k = 0; k < LOADS; k++) {
        int64 i = first + k * step;
        if (i < reduced.count) packs[k] = load_pack<N>(in + reduced(i).of[0]);
      }
#pragma unroll
      for (int k = 0; k < LOADS; k++) {
        int64 i = first + k * step;
        if (i >= reduced.count) break;
#pragma unroll
        for (int n = 0; n < N; n++)
          states[n] = states[n].with(State::of(packs[k][n], inner ? i * N + n : i));
      }
    }
  }

  if (inner)
    for (int n = 1; n < N; n++) states[0] = states[0].with(states[n]);
#pragma unroll
  for (int n = 0; n < N; n++) {
    if (inner && n > 0) break;
    State state = combine_lanes(states[n], lanes, inner ? 1 : blockDim.x);
    if (!active || lane > 0) continue;
    int64 position = inner ? output : output * N + n;
    if (gridDim.y == 1) out[position] = state.result();
    else partials[position * gridDim.y + blockIdx.y] = state;
  }
}

// Combines the `parts` states that different blocks left for each output.
template <class State>
DEVICE void finish(typename State::Out *out, const State *partials, int64 outputs, int64 parts) {
  int64 output = int64(blockIdx.x) * blockDim.y + threadIdx.y;
  State state = State::identity();
  if (output < outputs)
    for (int part = threadIdx.x; part < parts; part += blockDim.x)
      state = state.with(partials[output * parts + part]);
  state = combine_lanes(state, blockDim.x, 1);
  if (output < outputs && threadIdx.x == 0) out[output] = state.result();
}

#define REDUCTION(name, State)                                                               \
  KERNEL reduce_##name(State::Out *out, State *partials, const T *in, int64 inner,           \
                       Indexer<1> kept, Indexer<1> reduced) {                                \
    reduce(out, partials, in, inner, kept, reduced);                                         \
  }                                                                                          \
  KERNEL finish_##name(State::Out *out, const State *partials, int64 outputs, int64 parts) { \
    finish(out, partials, outputs, parts);                                                   \
  }

REDUCTION(sum, Sum)
REDUCTION(prod, Product)
#if !COMPLEX
REDUCTION(amax, Extreme<true>)
REDUCTION(amin, Extreme<false>)
REDUCTION(argmax, ArgExtreme<true>)
REDUCTION(argmin, ArgExtreme<false>)
#endif
