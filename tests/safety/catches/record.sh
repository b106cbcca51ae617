#!/usr/bin/env bash
# Prints what each mistake of mistakes.cu does on this machine's GPU: `./record.sh > on-a-gpu.txt`.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
nvcc -arch=native -w -o "$scratch/mistakes" mistakes.cu

echo "device: $(nvidia-smi --id=0 --query-gpu=name --format=csv,noheader), with nvcc $(nvcc --version | sed -n 's/.*, V//p')"
for name in $(sed -n 's/^ *CASE(\([a-z_]*\)).*/\1/p' mistakes.cu); do
    status=0
    said=$(timeout 10 "$scratch/mistakes" "$name") || status=$?
    case $status in
    0) echo "$name: $said" ;;
    124) echo "$name: it has not ended after 10 seconds" ;;
    139) echo "$name: the program dies of a segmentation fault" ;;
    *) echo "$name ended with status $status" >&2 && exit 1 ;;
    esac
done
