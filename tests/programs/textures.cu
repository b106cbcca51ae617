// Arrays, and each kind of texture object. textures.out is what a GPU printed.
#include <initializer_list>
#include <stdio.h>

enum Kind { LINE, PLANE, VOLUME, LAYERS };

__global__ void sample(cudaTextureObject_t texture, Kind kind, float scale) {
    for (int i = -1; i < 5; i++) {
        float x = (1.25f * i + 0.25f) * scale, y = (0.75f * i) * scale, z = (2 - 0.5f * i) * scale;
        printf(" %.6g", kind == LINE     ? tex1D<float>(texture, x)
                        : kind == PLANE  ? tex2D<float>(texture, x, y)
                        : kind == VOLUME ? tex3D<float>(texture, x, y, z)
                                         : tex2DLayered<float>(texture, x, y, i & 1));
    }
}

void show(const char *name, cudaResourceDesc resource, Kind kind, bool has_bytes = false) {
    for (int mode = 0; mode < 4; mode++) {
        cudaTextureDesc how = {};
        how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = (cudaTextureAddressMode)mode;
        how.filterMode = mode == 2 ? cudaFilterModePoint : cudaFilterModeLinear;
        how.readMode = has_bytes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        how.normalizedCoords = mode % 2 == 0;
        how.borderColor[0] = has_bytes ? 0 : 100;
        cudaTextureObject_t texture;
        cudaCreateTextureObject(&texture, &resource, &how, NULL);
        printf("%s %d:", name, mode);
        sample<<<1, 1>>>(texture, kind, how.normalizedCoords ? 0.25f : 1);
        printf(" %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
        cudaDestroyTextureObject(texture);
    }
}

void show_array(const char *name, cudaArray_t array, Kind kind, bool has_bytes = false) {
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    show(name, resource, kind, has_bytes);
    cudaFreeArray(array);
}

int main() {
    float values[2][3][4], corner[2][2];
    unsigned char bytes[3][4];
    for (int i = 0; i < 24; i++) values[i / 12][i / 4 % 3][i % 4] = i * i, bytes[i / 4 % 3][i % 4] = 10 * i;
    cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(), narrow = cudaCreateChannelDesc<unsigned char>();
    cudaArray_t array;

    cudaMallocArray(&array, &floats, 4);
    cudaMemcpy2DToArray(array, 0, 0, values, 16, 16, 1, cudaMemcpyHostToDevice);
    show_array("line", array, LINE);

    cudaMallocArray(&array, &floats, 4, 3);
    cudaMemcpy2DToArray(array, 0, 0, values, 16, 16, 3, cudaMemcpyHostToDevice);
    cudaMemcpy2DFromArray(corner, 8, array, 8, 1, 8, 2, cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\n", corner[0][0], corner[0][1], corner[1][0], corner[1][1]);
    show_array("plane", array, PLANE);

    cudaMallocArray(&array, &narrow, 4, 3);
    cudaMemcpy2DToArrayAsync(array, 0, 0, bytes, 4, 4, 3, cudaMemcpyHostToDevice);
    show_array("bytes", array, PLANE, true);

    for (int flags : {cudaArrayDefault, cudaArrayLayered}) {
        cudaMemcpy3DParms copy = {};
        copy.extent = make_cudaExtent(4, 3, 2);
        cudaMalloc3DArray(&copy.dstArray, &floats, copy.extent, flags);
        copy.srcPtr = make_cudaPitchedPtr(values, 16, 4, 3);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        show_array(flags ? "layers" : "volume", copy.dstArray, flags ? LAYERS : VOLUME);
    }

    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    auto &rows = resource.res.pitch2D;
    rows.desc = floats, rows.width = 4, rows.height = 3;
    cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, 16, 3);
    cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, values, 16, 16, 3, cudaMemcpyHostToDevice);
    show("pitched", resource, PLANE);
    cudaFree(rows.devPtr);
}
