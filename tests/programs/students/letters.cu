#include <stdio.h>
#include <string.h>

__global__ void count(const char *text, int n, unsigned *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && text[i] >= 'a' && text[i] <= 'z') atomicAdd(&bins[text[i] - 'a'], 1);
}

int main() {
    const char *text = "many threads count the letters of this line, and none of them waits";
    int n = strlen(text);
    char *d_text;
    unsigned *d_bins, bins[26];
    cudaMalloc(&d_text, n);
    cudaMalloc(&d_bins, sizeof bins);
    cudaMemcpy(d_text, text, n, cudaMemcpyHostToDevice);
    cudaMemset(d_bins, 0, sizeof bins);
    count<<<3, 32>>>(d_text, n, d_bins);
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 26; i++)
        if (bins[i]) printf("%c%u ", 'a' + i, bins[i]);
    printf("\n");
    cudaFree(d_text);
    cudaFree(d_bins);
}
