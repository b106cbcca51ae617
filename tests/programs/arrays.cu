// Arrays, the copies to and from them, and a texture of each kind. Then calls that must fail.
// arrays.out is what a GPU printed.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // Textbooks still use cudaMemcpyToArray.
#include <initializer_list>
#include <stdio.h>

struct Textures { cudaTextureObject_t line, plane, pitched, volume, layers, bytes; };

__global__ void sample(Textures t, float *out) {
    float x = 0.37f * threadIdx.x - 0.6f;
    out += 8 * threadIdx.x;
    out[0] = tex1D<float>(t.line, x);
    out[1] = tex2D<float4>(t.plane, x / 3, 0.6f).y;
    out[2] = tex2DLod<float4>(t.plane, 0.4f, x, 2).w;
    out[3] = tex2D<float>(t.pitched, 3 * x, x);
    out[4] = tex3D<float>(t.volume, x, 1.2f, 2 - x);
    out[5] = tex2DLayered<float>(t.layers, x, 1.7f, threadIdx.x % 3);
    out[6] = tex2D<short>(t.bytes, x, 1);
    out[7] = tex2D<short>(t.bytes, 2 * x, 0);
}

cudaError_t create(cudaTextureObject_t *texture, cudaResourceDesc resource, cudaTextureAddressMode mode,
                   bool filters, bool normalises = false) {
    cudaTextureDesc sampling = {{mode, mode, mode}, filters ? cudaFilterModeLinear : cudaFilterModePoint};
    sampling.readMode = normalises ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    sampling.normalizedCoords = normalises;
    sampling.borderColor[0] = -7.3f;
    return cudaCreateTextureObject(texture, &resource, &sampling, NULL);
}

cudaResourceDesc over(cudaArray_t array) { return {cudaResourceTypeArray, {{array}}}; }

void print(const char *what, const float *values, int count) {
    printf("%s:", what);
    for (int i = 0; i < count; i++) printf(" %.9g", values[i]);
    printf("\n");
}

#define SHOW(call) (status = call, printf("%s: %s, %s\n", #call, cudaGetErrorName(status), cudaGetErrorString(status)))

int main() {
    float numbers[2][3][4], back[64];
    unsigned char colours[3][4][4];
    for (int i = 0; i < 24; i++) numbers[i / 12][i / 4 % 3][i % 4] = i * i / 7.0f;
    for (int i = 0; i < 48; i++) colours[i / 16][i / 4 % 4][i % 4] = 37 * i;
    cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(), rgba = cudaCreateChannelDesc<uchar4>(),
                          shorts = cudaCreateChannelDesc<short>();

    cudaArray_t line, plane, volume, layers, small, wrong;
    cudaMallocArray(&line, &floats, 4);
    cudaMemcpyToArray(line, 0, 0, numbers[1], 16, cudaMemcpyHostToDevice);
    cudaMallocArray(&plane, &rgba, 4, 3);
    cudaMemcpy2DToArray(plane, 0, 0, colours, 16, 16, 3, cudaMemcpyHostToDevice);
    cudaMallocArray(&small, &shorts, 2, 2);
    cudaMemcpy2DToArrayAsync(small, 0, 0, colours[1], 16, 4, 2, cudaMemcpyHostToDevice);

    cudaExtent extent = make_cudaExtent(4, 3, 2);
    cudaMalloc3DArray(&volume, &floats, extent);
    cudaMalloc3DArray(&layers, &floats, extent, cudaArrayLayered);
    cudaMemcpy3DParms in = {}, across = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(numbers, 16, 4, 3), in.dstArray = volume;
    in.extent = extent, in.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&in);
    across.srcArray = volume, across.dstArray = layers, across.extent = extent, across.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3D(&across);
    out.srcArray = layers, out.srcPos = make_cudaPos(1, 1, 0), out.dstPtr = make_cudaPitchedPtr(back, 8, 2, 2);
    out.extent = make_cudaExtent(2, 2, 2), out.kind = cudaMemcpyDefault;
    cudaMemcpy3D(&out);
    print("a box", back, 8);
    cudaMemcpy2DArrayToArray(line, 4, 0, volume, 8, 2, 4, 1);
    cudaMemcpyFromArray(back, line, 4, 0, 12, cudaMemcpyDeviceToHost);
    print("a run", back, 3);

    float *rows, *results;
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, 16, 3);
    cudaMemcpy2DFromArray(rows, pitch, volume, 0, 0, 16, 3, cudaMemcpyDeviceToDevice);
    cudaResourceDesc pitched = {cudaResourceTypePitch2D};
    pitched.res.pitch2D = {rows, floats, 4, 3, pitch};

    Textures t;
    create(&t.line, over(line), cudaAddressModeClamp, true);
    create(&t.plane, over(plane), cudaAddressModeMirror, true, true);
    create(&t.pitched, pitched, cudaAddressModeBorder, true);
    create(&t.volume, over(volume), cudaAddressModeClamp, true);
    create(&t.layers, over(layers), cudaAddressModeWrap, false);
    create(&t.bytes, over(small), cudaAddressModeBorder, false);
    cudaMalloc(&results, sizeof back);
    sample<<<1, 8>>>(t, results);
    cudaMemcpy(back, results, sizeof back, cudaMemcpyDeviceToHost);
    for (int thread = 0; thread < 8; thread++) print("samples", back + 8 * thread, 8);

    cudaChannelFormatDesc found, three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
    unsigned flags;
    cudaArrayGetInfo(NULL, &extent, &flags, layers);
    cudaGetChannelDesc(&found, plane);
    printf("%zu by %zu by %zu, flags %u; %d bits of kind %d\n", extent.width, extent.height, extent.depth, flags, found.w, found.f);
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("limits: %d %d %d %d %d %d\n", device.maxTexture1D, device.maxTexture2D[1], device.maxTexture2DLinear[2],
           device.maxTexture3D[2], device.maxTexture1DLayered[1], device.maxTexture2DLayered[2]);

    cudaError_t status;
    cudaTextureObject_t none = 0;
    SHOW(cudaMallocArray(&wrong, &three, 4, 4));
    SHOW(cudaMallocArray(&wrong, &floats, 4, 70000));
    SHOW(cudaMalloc3DArray(&wrong, &floats, make_cudaExtent(4, 0, 4)));
    SHOW(create(&none, over(plane), cudaAddressModeClamp, true));
    SHOW(create(&none, over(volume), cudaAddressModeClamp, false, true));
    SHOW(create(&none, over(NULL), cudaAddressModeClamp, false));
    pitched.res.pitch2D.pitchInBytes = 16;
    SHOW(create(&none, pitched, cudaAddressModeClamp, false));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, colours, 4, 16, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, colours, 16, 16, 3, cudaMemcpyDeviceToHost));
    in.srcPtr.ysize = 2;
    SHOW(cudaMemcpy3D(&in));
    out.srcArray = NULL, out.srcPos = {}, out.srcPtr = make_cudaPitchedPtr(rows, 1, 1, 2);
    SHOW(cudaMemcpy3D(&out));
    SHOW(cudaDestroyTextureObject(0));

    for (auto texture : {t.line, t.plane, t.pitched, t.volume, t.layers, t.bytes}) cudaDestroyTextureObject(texture);
    for (auto array : {line, plane, volume, layers, small}) cudaFreeArray(array);
    cudaFree(rows);
    cudaFree(results);
}
