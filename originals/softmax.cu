// Softmax turns each row of scores into shares that add up to 1: exp(score) over the sum of them all.
// exp soon overflows, so the row's largest score is first taken off each, which changes no share.
//
//   thread-per-row  one thread finds a row's maximum, and then its sum. A warp's reads lie rows apart.
//   block-per-row   a block does the same, and its reads lie side by side.
//   online          one pass finds both (common/summary.cuh).
//   tuned           the row is read once, and waits in registers (tuned/softmax.cuh).
//
// All but tuned leave a Summary of each row, and softmax_shares follows them.

#include "common/check.cuh"
#include "common/summary.cuh"
#include "tuned/softmax.cuh"

// The formula as it stands, for one row. It gives NaN for a score of 89 or more.
extern "C" __global__ void softmax_careless(const float *__restrict__ scores, size_t scores_len,
                                            float *shares, size_t shares_len) {
    if (global_id() >= shares_len) return;
    float sum = 0.0f;
    for (size_t i = 0; i < scores_len; i++) sum += rough_exp(scores[i]);
    shares[global_id()] = rough_exp(scores[global_id()]) / sum;
}

extern "C" __global__ void softmax_thread_per_row(const float *__restrict__ scores,
                                                  size_t scores_len, unsigned width,
                                                  Summary *summaries, size_t rows) {
    if (global_id() >= rows) return;
    const float *row = scores + global_id() * width;
    float max = -FLT_MAX, sum = 0.0f;
    for (unsigned i = 0; i < width; i++) max = fmaxf(max, row[i]);
    for (unsigned i = 0; i < width; i++) sum += rough_exp(row[i] - max);
    summaries[global_id()] = {max, sum};
}

extern "C" __global__ void softmax_block_per_row(const float *__restrict__ scores,
                                                 size_t scores_len, unsigned width,
                                                 Summary *summaries, size_t rows) {
    __shared__ float maxima[LANES], sums[LANES];
    const float *row = scores + (size_t)blockIdx.x * width;
    float max = -FLT_MAX, sum = 0.0f;

    for (unsigned i = threadIdx.x; i < width; i += blockDim.x) max = fmaxf(max, row[i]);
    max = across_block<float, larger>(max, -FLT_MAX, maxima);
    for (unsigned i = threadIdx.x; i < width; i += blockDim.x) sum += rough_exp(row[i] - max);
    sum = across_block<float, plus>(sum, 0.0f, sums);

    if (threadIdx.x == 0) summaries[blockIdx.x] = {max, sum};
}

extern "C" __global__ void softmax_online(const float *__restrict__ scores, size_t scores_len,
                                          unsigned width, Summary *summaries, size_t rows) {
    __shared__ Summary parts[LANES];
    const float *row = scores + (size_t)blockIdx.x * width;
    Summary own = EMPTY;
    for (unsigned i = threadIdx.x; i < width; i += blockDim.x) own = merge(own, {row[i], 1.0f});
    Summary whole = across_block<Summary, merge>(own, EMPTY, parts);

    if (threadIdx.x == 0) summaries[blockIdx.x] = whole;
}

// A thread for each score, of which there are fewer than 2^32.
extern "C" __global__ void softmax_shares(const float *__restrict__ scores, size_t scores_len,
                                          unsigned width, const Summary *__restrict__ summaries,
                                          size_t rows, float *shares, size_t shares_len) {
    if (global_id() >= shares_len) return;
    float score = scores[global_id()];
    Summary summary = summaries[(unsigned)global_id() / width];
    shares[global_id()] = rough_exp(score - summary.max) / summary.sum;
}

enum Variant { THREAD_PER_ROW, BLOCK_PER_ROW, ONLINE, TUNED, CARELESS };
// No quad divides this width, so the rows start at every kind of address.
enum { WIDTH = 2051, ROWS = SIZE(2048, 5), N = WIDTH * ROWS, THREADS = 256 };

// Gives false after an error. CARELESS does only the first row.
static bool softmax(Variant variant, const float *scores, float *shares) {
    float *dev_scores = NULL, *dev_shares = NULL;
    Summary *summaries = NULL;
    unsigned warps = blocks_for(WIDTH, LANES * TUNED_SCORES), len = variant == CARELESS ? WIDTH : N;
    bool done = false;

    CHECK(cudaMalloc(&dev_scores, N * sizeof(float)));
    CHECK(cudaMalloc(&dev_shares, N * sizeof(float)));
    CHECK(cudaMalloc(&summaries, ROWS * sizeof(Summary)));
    CHECK(cudaMemcpy(dev_scores, scores, N * sizeof(float), cudaMemcpyHostToDevice));

    if (variant == CARELESS) {
        softmax_careless<<<blocks_for(len, THREADS), THREADS>>>(dev_scores, len, dev_shares, len);
    } else if (variant == TUNED) {
        softmax_tuned<<<ROWS, warps * LANES>>>(dev_scores, N, WIDTH, dev_shares, N);
    } else {
        if (variant == THREAD_PER_ROW)
            softmax_thread_per_row<<<blocks_for(ROWS, THREADS), THREADS>>>(dev_scores, N, WIDTH, summaries, ROWS);
        else if (variant == BLOCK_PER_ROW)
            softmax_block_per_row<<<ROWS, THREADS>>>(dev_scores, N, WIDTH, summaries, ROWS);
        else
            softmax_online<<<ROWS, THREADS>>>(dev_scores, N, WIDTH, summaries, ROWS);
        softmax_shares<<<blocks_for(N, THREADS), THREADS>>>(dev_scores, N, WIDTH, summaries, ROWS, dev_shares, N);
    }
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(shares, dev_shares, len * sizeof(float), cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    cudaFree(summaries);
    cudaFree(dev_shares);
    cudaFree(dev_scores);
    return done;
}

static bool row_is_right(const float *scores, const float *shares) {
    double max = scores[0], sum = 0.0;
    for (int i = 0; i < WIDTH; i++) max = fmax(max, scores[i]);
    for (int i = 0; i < WIDTH; i++) sum += exp(scores[i] - max);
    // A rounding of at most 2^-24 for each addition, and some hundreds for the exps.
    double bound = (WIDTH + 600.0) / (1 << 24);
    bool right = true;
    for (int i = 0; i < WIDTH; i++) right &= fabs(shares[i] * sum / exp(scores[i] - max) - 1) <= bound;
    return right;
}

int main(void) {
    static float scores[N], shares[N];
    // Every second row, from the first on, overflows unless its maximum is taken off.
    for (int i = 0; i < N; i++) scores[i] = 16 * random_unit() + (i / WIDTH % 2 ? -8 : 1000);

    const char *names[] = {"thread-per-row", "block-per-row", "online", "tuned"};
    bool ok = true;
    for (int variant = THREAD_PER_ROW; variant <= TUNED; variant++) {
        bool right = softmax((Variant)variant, scores, shares);
        for (int start = 0; start < N; start += WIDTH) right &= row_is_right(scores + start, shares + start);
        ok &= report(names[variant], right);
    }
    ok &= report("careless gives NaN", softmax(CARELESS, scores, shares) && isnan(shares[0]));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
