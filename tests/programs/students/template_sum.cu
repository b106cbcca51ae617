#include <iostream>
#include <numeric>
#include <vector>

template <typename T> __global__ void sum(const T *in, T *out, int n) {
    extern __shared__ unsigned char raw[];
    T *s = reinterpret_cast<T *>(raw);
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) s[t] += s[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

template <typename T> T total(int n, T first) {
    std::vector<T> values(n);
    std::iota(values.begin(), values.end(), first);
    T *in, *partial, result;
    cudaMalloc(&in, n * sizeof(T));
    cudaMalloc(&partial, 64 * sizeof(T));
    cudaMemcpy(in, values.data(), n * sizeof(T), cudaMemcpyDefault);
    sum<<<64, 128, 128 * sizeof(T)>>>(in, partial, n);
    sum<<<1, 64, 64 * sizeof(T)>>>(partial, in, 64);
    cudaMemcpy(&result, in, sizeof(T), cudaMemcpyDefault);
    cudaFree(in);
    cudaFree(partial);
    return result;
}

int main() { std::cout << total(5000, 1) << " " << total(300, 0.25) << "\n"; }
