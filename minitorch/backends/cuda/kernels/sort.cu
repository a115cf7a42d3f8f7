// A stable merge sort of contiguous rows. Upstream: ATen/native/cuda/Sort.cu, which uses a bitonic
// network for short rows and CUB's radix sort for long ones.
//
// To merge two sorted runs in parallel, each item finds its own place: it has a position in its
// own run, and a binary search tells how many of the other run's items come before it.

using M = Math<T>;

// An integer that sorts as x does, so that only this function depends on the dtype.
DEVICE uint64 key_of(M x) {
  constexpr uint64 SIGN = 1ull << 63;
#if FLOATING
  if (x != x) return ~0ull;  // NaN is the largest
  if (x == 0) return SIGN;   // -0 ties with 0
  uint64 bits = __double_as_longlong(x);
  return bits & SIGN ? ~bits : bits | SIGN;
#else
  return uint64(int64(x)) ^ SIGN;
#endif
}

// Where item i of `keys` goes when neighbouring sorted runs of `run` items are merged.
template <class Index>
DEVICE Index merged_position(const uint64 *keys, Index length, Index i, Index run) {
  bool in_second = i & run;  // a run is a power of two
  Index pair = i & ~(2 * run - 1);
  Index other = min(in_second ? pair : pair + run, length);
  Index low = other, high = min(other + run, length);
  uint64 key = keys[i];
  while (low < high) {
    Index middle = low + (high - low) / 2;
    // Among equal keys the first run's go first, which makes the sort stable.
    if (in_second ? keys[middle] <= key : keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return pair + (i & (run - 1)) + (low - other);
}

// Sorts pieces of up to THREADS items in shared memory. A block takes one piece of a long row, or
// as many short rows as fit.
KERNEL sort_pieces(uint64 *keys, int64 *order, const T *in, int64 rows, int64 length,
                   int64 descending) {
  __shared__ uint64 shared_keys[THREADS];
  __shared__ int shared_order[THREADS];
  int full = int(min(length, int64(THREADS))), per_block = THREADS / full;
  int64 per_row = (length + full - 1) / full;
  int slot = threadIdx.x / full, i = threadIdx.x % full, base = slot * full;
  int64 piece = int64(blockIdx.x) * per_block + slot;
  int64 row = piece / per_row, first = piece % per_row * full;
  int size = int(min(length - first, int64(full)));
  bool active = slot < per_block && row < rows && i < size;

  // A thread keeps its item, and follows it from place to place.
  uint64 key = active ? key_of(in[row * length + first + i]) : 0;
  if (descending) key = ~key;
  int place = i;
  for (int run = 1; run < full; run *= 2) {
    if (active) shared_keys[base + place] = key;
    __syncthreads();
    if (active) place = merged_position(shared_keys + base, size, place, run);
    __syncthreads();
  }
  if (active) shared_keys[base + place] = key, shared_order[base + place] = i;
  __syncthreads();
  if (!active) return;
  keys[row * length + first + i] = shared_keys[threadIdx.x];
  order[row * length + first + i] = first + shared_order[threadIdx.x];
}

// Doubles the length of the sorted runs in every row.
KERNEL merge_runs(uint64 *merged_keys, int64 *merged_order, const uint64 *keys, const int64 *order,
                  int64 rows, int64 length, int64 run) {
  int64 item = global_thread();
  if (item >= rows * length) return;
  int64 start = item / length * length;
  int64 place = start + merged_position(keys + start, length, item - start, run);
  merged_keys[place] = keys[item];
  merged_order[place] = order[item];
}
