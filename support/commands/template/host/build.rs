fn main() {
    // Keep this first: the GPU's compiler starts this script again, and takes its turn here.
    warpwise_build::compile("../kernels");
}
