#!/usr/bin/env bash
# On a machine with a GPU and nvcc: writes NAME.out, what each program here prints there.
set -euo pipefail
cd "$(dirname "$0")"
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT

programs=(students/*.cu arrays.cu errors.cu grid.cu libraries.cu textures.cu)
printf '%s\n' "${programs[@]}" | xargs -P "$(nproc)" -I{} sh -c "nvcc {} -o $built/\$(basename {} .cu)"
for source in "${programs[@]}"; do
    "$built/$(basename "$source" .cu)" >"${source%.cu}.out"
done
nvcc -arch=sm_80 tensors.cu -o "$built/tensors" && "$built/tensors" >tensors.out
mv errors.out "errors-$(head -1 errors.out | cut -d" " -f2).out"
for fault in address misaligned assert trap; do
    "$built/errors" $fault >"errors-$fault.out"
done
