#!/usr/bin/env bash
# Rewrites startup-functions.txt: the functions that checking and building small kernels runs. A name loses its hash,
# which depends on the toolchain, unless the hash tells several apart. Needs a release build and valgrind.
# A stale list costs only time.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

functions() {
    for source in examples/saxpy.cl examples/kernels/scale.cl tests/runtimes/kernels/{builtins,calls,groups,images}.cl; do
        valgrind -q --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$scratch/calls" \
            target/release/clspir "$@" --target=spir64 -cl-std=CL1.2 -I . "$source" 2>/dev/null
        sed -n "s/^fn=\(_[ZR][^']*\).*/\1/p" "$scratch/calls"
    done | LC_ALL=C sort -u
}

functions check >"$scratch/check"
functions build -w -o "$scratch/out" | LC_ALL=C comm -13 "$scratch/check" - >"$scratch/build"
nm -j target/release/clspir | awk '
    { stem = $0; sub(/17h[0-9a-f]+E$/, "17h*", stem) }
    NR == FNR { instances[stem]++; next }
    { print (instances[stem] > 1 ? $0 : stem) }
' - "$scratch/check" "$scratch/build" >build/startup-functions.txt
