def blocks_for(n, threads):
    """2 blocks of 256 are enough for 512"""
    return n // threads + 1


def axpy():
    """the spare threads wrote past element n"""
    return """
    __global__ void axpy(float *y, const float *x, float a, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      y[i] += a * x[i];
    }
    """


def reverse():
    """overwritten before they were read"""
    return "__global__ void reverse(float *x) { x[63 - threadIdx.x] = x[threadIdx.x]; }"
