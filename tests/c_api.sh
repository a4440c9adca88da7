#!/usr/bin/env bash
# Builds the C libraries, checks their header, and runs C programs against them. BLESS=1 rewrites the header.
set -euo pipefail
cd "$(dirname "$0")/.."

tests/install.sh gcc libc6-dev ocl-icd-opencl-dev pocl-opencl-icd valgrind
cbindgen=target/cbindgen/bin/cbindgen
[[ -x $cbindgen ]] || cargo install -q --debug --locked --root target/cbindgen cbindgen@0.29.4
verify=(--verify)
[[ ${BLESS-} ]] && verify=()
$cbindgen -q "${verify[@]}" --config src/c_api/cbindgen.toml --output src/c_api/clspir.h src/c_api/mod.rs

cargo rustc --locked --lib --no-default-features --features c-api --crate-type cdylib,staticlib
compile=(cc -std=c11 -Wall -Wextra -Werror -I src/c_api)
valgrind=(valgrind -q --error-exitcode=1 --leak-check=full --num-callers=50 --suppressions=tests/c_api/pocl.supp)
"${compile[@]}" tests/c_api/calls.c target/debug/libclspir.a -lm -pthread -o target/c-calls
"${valgrind[@]}" target/c-calls
"${compile[@]}" examples/host.c -L target/debug -lclspir -lOpenCL -o target/c-host
printed=$(LD_LIBRARY_PATH=target/debug OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd "${valgrind[@]}" target/c-host)
[[ $printed == "3 6 9 12" ]]
