#!/usr/bin/env bash
# Installs the OpenCL runtimes (Debian or Ubuntu) and the editors that the tests need, and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."

tests/install.sh g++ gcc libc6-dev llvm ocl-icd-opencl-dev oclgrind pocl-opencl-icd spirv-tools \
    clang-22 clang-tools-22 cmake libclc-22 lld-22 llvm-22 make ninja-build python3-venv rocm-device-libs
# Debian has no runtime that takes SPIR-V, and Intel's runs only on x86-64.
if [[ $(uname -m) == x86_64 ]]; then
    tests/install.sh intel-opencl-icd libigc-dev # for ocloc
    export SPIRV_VENDOR=$PWD/target/intel/lib/libintelocl.so
    if [[ ! -e $SPIRV_VENDOR ]]; then
        python3 -m venv target/intel
        target/intel/bin/pip install -q intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1
    fi
fi
export PYOPENCL_PYTHON=$PWD/target/pyopencl/bin/python
if [[ ! -d target/pyopencl ]] || ! "$PYOPENCL_PYTHON" -c 'import pyopencl'; then
    python3 -m venv target/pyopencl
    target/pyopencl/bin/pip install -q numpy pyopencl
fi
for editor in nvim code-server; do
    if [[ ! -x target/$editor/bin/$editor ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "micromamba is needed, to install $editor from conda-forge" >&2
            exit 1
        fi
        micromamba create -y -q -p "$PWD/target/$editor" -c conda-forge "$editor"
    fi
done
PATH="$PWD/target/nvim/bin:$PATH" cargo test --locked --all-features
OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd cargo run --locked --all-features --example host

tests/install.sh chromium
export PATH=$PWD/target/code-server/bin:$PATH
(cd editors/vscode && npm ci && npm run package -- ../../target/debug/clspir && npm test)
tests/c_api.sh
