#!/bin/sh
# Compiles the test kernels to the PTX that is committed beside them.
# Usage: build.sh NVCC_12 NVCC_13
set -eu
cd "$(dirname "$0")"

compile() {
    "$1" -ptx -lineinfo -arch="${4:-sm_75}" "$2.cu" -o "$3.ptx"
    # No path of this machine may stay, and nothing reads the debug sections.
    sed -i -E -e 's|"[^"]*/include/|"<cuda>/|' -e "s|\"[^\"]*/$2.cu|\"$2.cu|" \
        -e '/^\s*\.section/,/^\s*}/d' -e '/^\s*$/d' "$3.ptx"
}

compile "$1" mistakes mistakes
compile "$1" patterns patterns
compile "$1" course course-nvcc12
compile "$2" course course-nvcc13
compile "$1" tensors tensors-nvcc12 sm_80
compile "$2" tensors tensors-nvcc13 sm_80
