#!/usr/bin/env bash
# Times the whole process, and measures its peak memory, beside clang 22 in its fastest form.
#
#     benches/against-clang.sh FILE [OPTIONS...]
#
# The two take turns, so neither finds the processor's caches warm.
# Needs a release build, and Debian's clang-22, hyperfine, jq and time.
set -euo pipefail

clspir=${CLSPIR:-$(dirname "$0")/../target/release/clspir}
clang=(clang-22 -cc1 -triple spir64 -finclude-default-header -fdeclare-opencl-builtins
    -internal-isystem "$(clang-22 -print-resource-dir)/include" -w)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

megabytes() {
    command time -f %M -o "$scratch/memory" "$@" &>/dev/null
    echo $(($(<"$scratch/memory") / 1024))
}

# Takes a title, and the names of two arrays that hold the commands.
compare() {
    local -n ours=$2 theirs=$3
    hyperfine --shell=none --warmup 3 --min-runs 10 --max-runs 100 --export-json "$scratch/times" \
        --prepare "${theirs[*]@Q}" --prepare "${ours[*]@Q}" "${ours[*]@Q}" "${theirs[*]@Q}" &>/dev/null
    read -r mine peer ratio < <(jq -r '[.results[].median * 1000] | [.[0], .[1], .[1] / .[0]] | @tsv' "$scratch/times")
    printf '%-7s %7.2f ms against %7.1f ms, %5.1fx; %3d MB against %3d MB\n' \
        "$1" "$mine" "$peer" "$ratio" "$(megabytes "${ours[@]}")" "$(megabytes "${theirs[@]}")"
}

# shellcheck disable=SC2034 # `compare` reads these by name.
{
    check=("$clspir" check "$@") syntax=("${clang[@]}" -fsyntax-only -cl-std=CL1.2 "$@")
    build=("$clspir" build -w "$@" -o "$scratch/out") bitcode=("${clang[@]}" -emit-llvm-bc -O0 -cl-std=CL1.2 "$@" -o "$scratch/out")
    spirv=("${build[@]}" --target=spirv64)
    expand=("${build[@]}" -E) preprocess=("${clang[@]}" -E -cl-std=CL1.2 "$@" -o "$scratch/out")
}
compare check check syntax
compare build build bitcode
compare SPIR-V spirv bitcode
compare -E expand preprocess
