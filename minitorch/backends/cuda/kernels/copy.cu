// Copies into a tensor of T from any dtype, and arange. Upstream: ATen/native/cuda/Copy.cu and
// c10/util/TypeCast.h. Filling a tensor is a copy from a number.
#include "pointwise.cuh"

using M = Math<T>;

template <class From>
DEVICE M convert(From x) {
#if INTEGER
  return int64(x);  // and then wrap: a GPU would clamp a negative float to an unsigned 0
#else
  return M(x);
#endif
}

template <class R>
DEVICE M convert(Complex<R> z) {
#if COMPLEX
  return M(z.re, z.im);
#elif BOOLEAN
  return z != 0;
#else
  return convert(z.re);
#endif
}

#define COPY_FROM(From)                                                                   \
  KERNEL copy_from_##From(T *out, Input<From> in, Work<2> work) {                         \
    pointwise<WIDTH<From, T>, 1>(work, [](Math<From> x) { return convert(x); }, out, in); \
  }

COPY_FROM(bool)
COPY_FROM(uint8)
COPY_FROM(int8)
COPY_FROM(int16)
COPY_FROM(int32)
COPY_FROM(int64)
COPY_FROM(float16)
COPY_FROM(bfloat16)
COPY_FROM(float32)
COPY_FROM(float64)
COPY_FROM(complex64)
COPY_FROM(complex128)

KERNEL arange(T *out, int64 count) {
  int64 i = global_thread();
  if (i < count) out[i] = convert(i);
}

// A copy whose source runs fastest along the columns and whose destination along the rows. Done
// directly, either the reads or the writes of a warp would be scattered. So a block reads a tile
// along the columns into shared memory, and writes it out along the rows.
constexpr int TILE = 32;

struct Transpose {
  int64 rows, columns;
  int64 out_row_stride, in_row_stride, out_column_stride, in_column_stride;
};

// `tiles` counts tiles: across, then down, then through the other dimensions. Its four "tensors"
// give the offsets of a tile's corner in `out` and `in`, and the corner's row and column.
KERNEL transpose(T *__restrict__ out, Input<T> source, Transpose shape, Indexer<4> tiles) {
  __shared__ T tile[TILE][TILE + 1];  // the extra column puts a column's items in different banks
  auto corner = tiles(blockIdx.x);
  const T *in = source.data + corner.of[1];
  out += corner.of[0];
  int64 rows = shape.rows - corner.of[2], columns = shape.columns - corner.of[3];
  int lane = threadIdx.x % TILE, first = threadIdx.x / TILE;

#pragma unroll
  for (int step = 0; step < TILE; step += THREADS / TILE) {
    int row = first + step, column = lane;
    if (row < rows && column < columns)
      tile[row][column] = in[row * shape.in_row_stride + column * shape.in_column_stride];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < TILE; step += THREADS / TILE) {
    int row = lane, column = first + step;
    if (row < rows && column < columns)
      out[row * shape.out_row_stride + column * shape.out_column_stride] = tile[row][column];
  }
}
