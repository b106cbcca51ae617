// NVIDIA's own headers, about which the checker must be silent.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

extern "C" __global__ void reduce_two_warps(unsigned *out) {
    __shared__ cg::block_tile_memory<128> scratch;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
    unsigned sum = cg::reduce(tile, threadIdx.x, cg::plus<unsigned>());
    if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = sum;
}
