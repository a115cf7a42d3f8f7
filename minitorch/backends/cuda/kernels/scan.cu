// Running sums along one dimension, whose items form "lines".
// Upstream: ATen/native/cuda/ScanUtils.cuh, and CUB for a single long line.

using M = Math<T>;

struct Line {
  int64 length, out_stride, in_stride;
};

// With many lines, or short ones, a thread takes a line.
KERNEL scan_lines(T *__restrict__ out, const T *__restrict__ in, Line line, Indexer<2> lines) {
  if (global_thread() >= lines.count) return;
  auto start = lines(global_thread());
  M sum = 0;
  for (int64 i = 0; i < line.length; i++) {
    sum = sum + M(in[start.of[1] + i * line.in_stride]);
    out[start.of[0] + i * line.out_stride] = sum;
  }
}

struct Scanned {
  M before, total;  // the sum over the earlier threads of the block, and over all of them
};

DEVICE Scanned scan_block(M value) {
  __shared__ M warp_totals[THREADS / WARP];
  int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  // After each step a lane holds the sum of twice as many values, ending with its own.
  for (int distance = 1; distance < WARP; distance *= 2) {
    M earlier = shuffle(value, max(lane - distance, 0));
    if (lane >= distance) value = earlier + value;
  }
  if (lane == WARP - 1) warp_totals[warp] = value;
  M in_warp = shuffle(value, max(lane - 1, 0));
  __syncthreads();
  Scanned sums = {M(0), M(0)};
  for (int w = 0; w < THREADS / WARP; w++) {
    if (w == warp) sums.before = lane > 0 ? M(sums.total + in_warp) : sums.total;
    sums.total = sums.total + warp_totals[w];
  }
  __syncthreads();  // the next call overwrites warp_totals
  return sums;
}

// A long line is cut into gridDim.y parts of `part` items, a block each. This kernel finds each
// part's total...
KERNEL scan_totals(M *totals, const T *in, int64 part, Line line, Indexer<2> lines) {
  in += lines(blockIdx.x).of[1];
  int64 first = blockIdx.y * part, end = min(first + part, line.length);
  M sum = 0;
  for (int64 i = first + threadIdx.x; i < end; i += THREADS) sum = sum + M(in[i * line.in_stride]);
  sum = scan_block(sum).total;
  if (threadIdx.x == 0) totals[int64(blockIdx.x) * gridDim.y + blockIdx.y] = sum;
}

// ... and this one scans each part, starting from the totals of the parts before it.
KERNEL scan_parts(T *out, const M *totals, const T *in, int64 part, Line line, Indexer<2> lines) {
  constexpr int ITEMS = 4;  // neighbours that one thread adds up by itself
  auto start = lines(blockIdx.x);
  M carry = 0;
  for (int p = threadIdx.x; p < blockIdx.y; p += THREADS)
    carry = carry + totals[int64(blockIdx.x) * gridDim.y + p];
  if (blockIdx.y > 0) carry = scan_block(carry).total;

  int64 first = blockIdx.y * part, end = min(first + part, line.length);
  for (int64 tile = first; tile < end; tile += THREADS * ITEMS) {
    int64 mine = tile + threadIdx.x * ITEMS;
    M running[ITEMS], sum = 0;
    for (int i = 0; i < ITEMS; i++) {
      if (mine + i < end) sum = sum + M(in[start.of[1] + (mine + i) * line.in_stride]);
      running[i] = sum;
    }
    Scanned sums = scan_block(sum);
    for (int i = 0; i < ITEMS; i++)
      if (mine + i < end)
        out[start.of[0] + (mine + i) * line.out_stride] = M(carry + sums.before + running[i]);
    carry = carry + sums.total;
  }
}
