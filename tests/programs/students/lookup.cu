#include <stdio.h>

__global__ void shift(cudaTextureObject_t table, float *out) { out[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x + 2); }

int main() {
    float values[6] = {0.5f, 1.5f, 2.5f, 3.5f, 4.5f, 5.5f}, *in, *out;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = in;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    resource.res.linear.sizeInBytes = sizeof values;
    cudaTextureDesc sampling = {};
    cudaTextureObject_t table;
    cudaCreateTextureObject(&table, &resource, &sampling, NULL);

    shift<<<1, 4>>>(table, out);
    cudaMemcpy(values, out, 4 * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
    cudaDestroyTextureObject(table);
    cudaDeviceReset();
}
