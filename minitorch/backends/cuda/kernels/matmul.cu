// Batched matrix products, C = A B, for any strides. Upstream calls cuBLAS.
//
// Fetching a number costs far more than multiplying it, so each is used as often as possible. A
// block computes a square tile of C, and moves along k in slices that it stages in shared memory.
// A thread computes SPAN x SPAN items of that tile in registers: with a SPAN of 8, it does 64
// multiply-adds for every 16 numbers that it reads.

using M = Math<T>;
constexpr int SIDE = 16;  // the block's threads form a square
constexpr int SLICE = 8;  // how much of k is staged at once

// A as rows that run along k, or B as columns that do. Both are called lines here, so one piece of
// code loads both, and a transposed operand is only a different pair of strides.
struct Lines {
  int64 count, stride, k_stride;
};

struct Product {
  Lines a, b;
  int64 k, k_part;  // blockIdx.y chooses a part of k; matmul.py adds up the parts' results
  int64 c_part_stride;
};

// Moves one thread's share of each slice from global memory, through registers, to shared memory.
template <int TILE>
struct Loader {
  static constexpr int APART = THREADS / SLICE, SHARE = TILE / APART;
  const T *next;
  int line, k, lines_left;
  M held[SHARE];

  DEVICE Loader(const T *corner, const Lines &lines, int64 first_line) {
    // Neighbouring threads must read neighbouring addresses, whichever way the matrix lies.
    bool along_k = lines.k_stride < lines.stride;
    line = along_k ? threadIdx.x / SLICE : threadIdx.x % APART;
    k = along_k ? threadIdx.x % SLICE : threadIdx.x / APART;
    lines_left = int(min(lines.count - first_line, int64(TILE))) - line;
    next = corner + line * lines.stride + k * lines.k_stride;
  }

  // Beyond the matrix's edges it gives zeros, which add nothing.
  DEVICE void fetch(const Lines &lines, int k_left) {
#pragma unroll
    for (int i = 0; i < SHARE; i++)
      held[i] = k < k_left && i * APART < lines_left ? M(next[i * APART * lines.stride]) : M(0);
    next += SLICE * lines.k_stride;
  }

  template <class Slice>
  DEVICE void stage(Slice &slice) const {
#pragma unroll
    for (int i = 0; i < SHARE; i++) slice[k][line + i * APART] = held[i];
  }
};

// `tiles` counts tiles: across, then down, then through the batch. Its five "tensors" give the
// offsets of a tile's corner in C, A and B, and the corner's row and column.
template <int SPAN>
DEVICE void multiply(T *__restrict__ c, const T *__restrict__ a, const T *__restrict__ b,
                     const Product &shape, const Indexer<5> &tiles) {
  constexpr int TILE = SIDE * SPAN;
  // A thread's lines come in runs of up to 4, each of which is one read of shared memory.
  constexpr int RUN = SPAN < 4 ? SPAN : 4;
  auto line = [](int thread, int i) { return i / RUN * RUN * SIDE + thread * RUN + i % RUN; };
  // Two of each: one is filled while the other is used. The padding keeps `stage` off one bank.
  __shared__ __align__(16) M a_slices[2][SLICE][TILE + 4];
  __shared__ __align__(16) M b_slices[2][SLICE][TILE + 4];

  auto corner = tiles(blockIdx.x);
  int64 first_k = blockIdx.y * shape.k_part;
  int k_left = int(min(shape.k - first_k, shape.k_part));
  Loader<TILE> a_loader(a + corner.of[1] + first_k * shape.a.k_stride, shape.a, corner.of[3]);
  Loader<TILE> b_loader(b + corner.of[2] + first_k * shape.b.k_stride, shape.b, corner.of[4]);

  // A warp covers 4 x 8 of the square, in a zigzag. Lanes that are close then want the same run of
  // A or of B, and shared memory serves them with one broadcast.
  int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  int y = warp / 2 * 4 + lane / 16 * 2 + lane % 2, x = warp % 2 * 8 + lane / 2 % 8;

  M sums[SPAN][SPAN] = {};
  a_loader.fetch(shape.a, k_left);
  b_loader.fetch(shape.b, k_left);
  for (int turn = 0; k_left > 0; turn ^= 1) {
    a_loader.stage(a_slices[turn]);
    b_loader.stage(b_slices[turn]);
    __syncthreads();
    // Ask for the next slice now, so that it travels during the arithmetic.
    k_left -= SLICE;
    a_loader.fetch(shape.a, k_left);
    b_loader.fetch(shape.b, k_left);
#pragma unroll
    for (int k = 0; k < SLICE; k++) {
      Pack<M, RUN> a_runs[SPAN / RUN], b_runs[SPAN / RUN];
#pragma unroll
      for (int i = 0; i < SPAN; i += RUN) {
        a_runs[i / RUN] = load_pack<RUN>(&a_slices[turn][k][line(y, i)]);
        b_runs[i / RUN] = load_pack<RUN>(&b_slices[turn][k][line(x, i)]);
      }
#pragma unroll
      for (int i = 0; i < SPAN; i++)
#pragma unroll
        for (int j = 0; j < SPAN; j++)
          sums[i][j] = sums[i][j] + a_runs[i / RUN][i % RUN] * b_runs[j / RUN][j % RUN];
    }
  }

  c += corner.of[0] + blockIdx.y * shape.c_part_stride;
  int64 rows = shape.a.count - corner.of[3], columns = shape.b.count - corner.of[4];
#pragma unroll
  for (int i = 0; i < SPAN; i++)
#pragma unroll
    for (int j = 0; j < SPAN; j++)
      if (line(y, i) < rows && line(x, j) < columns)
        c[line(y, i) * shape.b.count + line(x, j)] = sums[i][j];
}

// Two blocks must fit a multiprocessor, so that one computes while the other is at its barrier.
// That allows a thread 128 registers, which is too few for complex128.
extern "C" __global__ void __launch_bounds__(THREADS, sizeof(M) <= 8 ? 2 : 1)
    matmul(T *c, const T *a, const T *b, Product shape, Indexer<5> tiles) {
  multiply<SPAN_OF_THREAD>(c, a, b, shape, tiles);
}
