def blocks_for(n, threads):
    return (n + threads - 1) // threads


def axpy():
    return """
    __global__ void axpy(float *y, const float *x, float a, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    }
    """


def reverse():
    return """
    __global__ void reverse(float *x) {
      float mine = x[threadIdx.x];
      __syncthreads();  // nobody writes until everybody has read
      x[63 - threadIdx.x] = mine;
    }
    """
