// Advanced indexing: x[:, i, j] and x[:, i, j] = values. Upstream: ATen/native/cuda/IndexKernel.cu.
//
// First `resolve` checks the index tensors and folds them into one tensor of offsets. Only if all
// are in range does `gather` or `scatter` run, so a bad index changes nothing. (Upstream asserts
// on the device instead, which is faster but ends the process's use of the GPU.)

using M = Math<T>;

// offsets += index * stride, or = for the first index tensor. A bad index is left in `report`,
// which starts as zeros, together with `which`, the number of its tensor counting from 1.
KERNEL resolve(int64 *offsets, const int64 *indices, uint64 *report, int64 which, int64 size,
               int64 stride, Indexer<2> indexer) {
  int64 i = global_thread();
  if (i >= indexer.count) return;
  auto at = indexer(i);
  int64 index = indices[at.of[1]];
  if (index < -size || index >= size) {
    if (atomicCAS(&report[0], 0ull, uint64(which)) == 0) report[1] = index;
    return;
  }
  int64 earlier = which > 1 ? offsets[at.of[0]] : 0;
  offsets[at.of[0]] = earlier + (index < 0 ? index + size : index) * stride;
}

// Calls `visit(an item of the dense tensor, the item that it pairs with in the indexed tensor)`.
template <class Visit>
DEVICE void for_each_pair(T *dense, T *indexed, const int64 *offsets, const Indexer<3> &indexer,
                          Visit visit) {
  int64 i = global_thread();
  if (i >= indexer.count) return;
  auto at = indexer(i);
  visit(dense + at.of[0], indexed + at.of[1] + offsets[at.of[2]]);
}

KERNEL gather(T *out, T *source, const int64 *offsets, Indexer<3> indexer) {
  for_each_pair(out, source, offsets, indexer, [](T *to, T *from) { *to = *from; });
}

// Where indices repeat, any one of the values is kept. It is kept whole, being stored as a pack.
KERNEL scatter(T *values, T *target, const int64 *offsets, Indexer<3> indexer) {
  for_each_pair(values, target, offsets, indexer,
                [](T *from, T *to) { store_pack(to, load_pack<1>(from)); });
}

// Where indices repeat, threads add to one item at the same time, and a plain += would lose sums.
DEVICE void atomic_add(float32 *item, float32 x) { atomicAdd(item, x); }
DEVICE void atomic_add(float64 *item, float64 x) { atomicAdd(item, x); }
DEVICE void atomic_add(int32 *item, int32 x) { atomicAdd(item, x); }
DEVICE void atomic_add(int64 *item, int64 x) { atomicAdd((uint64 *)item, uint64(x)); }

template <class R>
DEVICE void atomic_add(Complex<R> *item, Complex<R> x) {
  atomicAdd(&item->re, x.re);
  atomicAdd(&item->im, x.im);
}

// Items of 1 or 2 bytes: swap the 4-byte word around the item, and retry if another thread
// changed any of that word in the meantime.
template <class Small>
DEVICE void atomic_add(Small *item, Small x) {
  unsigned *word = (unsigned *)(uint64(item) & ~3ull);
  int position = uint64(item) % 4 / sizeof(Small);
  unsigned seen = *word, expected;
  do {
    expected = seen;
    Small items[4 / sizeof(Small)];
    memcpy(items, &expected, 4);
    items[position] = Small(Math<Small>(items[position]) + Math<Small>(x));
    unsigned changed;
    memcpy(&changed, items, 4);
    seen = atomicCAS(word, expected, changed);
  } while (seen != expected);
}

KERNEL scatter_add(T *values, T *target, const int64 *offsets, Indexer<3> indexer) {
  for_each_pair(values, target, offsets, indexer, [](T *from, T *to) { atomic_add(to, *from); });
}

// `counts` is the running count of a mask's true items, so it rises at each of them, and says
// where that item's position goes.
KERNEL nonzero(int64 *positions, const int64 *counts, int64 count) {
  int64 i = global_thread();
  if (i < count && counts[i] != (i ? counts[i - 1] : 0)) positions[counts[i] - 1] = i;
}
