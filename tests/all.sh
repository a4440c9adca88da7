#!/usr/bin/env bash
# Installs the OpenCL runtimes that the tests need (Debian or Ubuntu), and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."

tests/install.sh gcc libc6-dev llvm ocl-icd-opencl-dev oclgrind pocl-opencl-icd spirv-tools
cargo test --locked --all-features
OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd cargo run --locked --all-features --example host
