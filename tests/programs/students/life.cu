#include <stdio.h>
#include <utility>

const int W = 12, H = 7;

__global__ void step(const char *from, char *to, size_t pitch) {
    int x = threadIdx.x, y = threadIdx.y, around = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) around += from[(y + dy + H) % H * pitch + (x + dx + W) % W];
    to[y * pitch + x] = around == 3 || (around == 4 && from[y * pitch + x]);
}

int main() {
    char glider[3][3] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}, board[H][W], *now, *next;
    size_t pitch;
    cudaMallocPitch(&now, &pitch, W, H);
    cudaMallocPitch(&next, &pitch, W, H);
    cudaMemset2D(now, pitch, 0, W, H);
    cudaMemcpy2D(now, pitch, glider, 3, 3, 3, cudaMemcpyHostToDevice);
    for (int i = 0; i < 13; i++) {
        step<<<1, dim3(W, H)>>>(now, next, pitch);
        std::swap(now, next);
    }
    cudaMemcpy2D(board, W, now, pitch, W, H, cudaMemcpyDeviceToHost);
    for (auto &row : board) {
        for (char cell : row) putchar(cell ? '#' : '.');
        putchar('\n');
    }
    cudaFree(now);
    cudaFree(next);
}
