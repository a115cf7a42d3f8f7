// The one loop behind every pointwise kernel. Upstream: ATen/native/cuda/CUDALoops.cuh.
//
// It is compiled twice. If VECTORIZED, each thread takes 16 bytes of neighbouring elements, which
// needs operands that are aligned and contiguous (or broadcast) along the fastest dimension.
// Otherwise each thread takes one element, and any strides will do. pointwise.py chooses.
#pragma once

// A tensor on the device or, if `data` is null, a number that came with the launch.
template <class In>
struct Input {
  const In *data;
  union {
    Math<In> number;
    char room[16];  // the same size for every dtype
  };

  template <int N>
  DEVICE Pack<Math<In>, N> load(int64 offset, bool broadcast) const {
    Pack<Math<In>, N> values;
    if (data && !(N > 1 && broadcast)) {
      Pack<In, N> stored = load_pack<N>(data + offset);
      for (int i = 0; i < N; i++) values[i] = stored[i];
    } else {
      Math<In> value = data ? Math<In>(data[offset]) : number;
      for (int i = 0; i < N; i++) values[i] = value;
    }
    return values;
  }
};

template <int TENSORS>
struct Work {
  int64 first;  // 0, except in the launch that takes the few elements after the last whole pack
  Indexer<TENSORS> indexer;
};

// How many elements a thread takes, when A and B are the types that it reads and writes.
template <class A, class B>
constexpr int WIDTH = VECTORIZED ? 16 / (sizeof(A) > sizeof(B) ? sizeof(A) : sizeof(B)) : 1;

template <int N, class Out, class Function, class... Packs>
DEVICE void apply(Out *out, Function function, const Packs &...operands) {
  Pack<Out, N> results;
#pragma unroll
  for (int i = 0; i < N; i++) results[i] = Out(function(operands[i]...));
  store_pack(out, results);
}

// out = function(inputs...). The indexer's tensor 0 is `out`, and `k` numbers the inputs from 1.
template <int N, int... k, class Out, class Function, class... In>
DEVICE void pointwise(const Work<1 + sizeof...(In)> &work, Function function, Out *out,
                      const Input<In> &...inputs) {
  int64 i = work.first + global_thread();
  if (i >= work.indexer.count) return;
  auto offsets = work.indexer(i);
  apply<N>(out + offsets.of[0], function,
           inputs.template load<N>(offsets.of[k], work.indexer.dims[0].strides[k] == 0)...);
}
