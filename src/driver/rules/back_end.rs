//! The rules of writing a module in its target's format.

use crate::diagnostic::rules;

rules! {
    /// The source is valid, but SPIR-V has no form for it: `__builtin_trap`, a struct with a flexible array member, an
    /// initializer that refers to its own variable, or more than 255 parameters, for example. Rewrite it, or build for
    /// `spir64`.
    NOT_IN_SPIRV = Error "E0750" "not-in-spirv",
        bad "// options: --target=spirv64\nkernel void k(global int *p) {\n    if (*p < 0) __builtin_trap();\n}\n",
        good "// options: --target=spirv64\nkernel void k(global int *p) {\n    if (*p < 0) printf(\"negative\");\n}\n";

    /// A built-in or an attribute came in a later version of SPIR-V than `--spirv-version` names. Without that option,
    /// a module gets the lowest version that it needs.
    SPIRV_TOO_OLD = Error "E0751" "spirv-too-old",
        bad "// options: --target=spirv64 --spirv-version=1.2 -cl-std=CL2.0\n\
             kernel void k(global int *p) {\n    *p = sub_group_elect();\n}\n",
        good "// options: --target=spirv64 --spirv-version=1.3 -cl-std=CL2.0\n\
              kernel void k(global int *p) {\n    *p = sub_group_elect();\n}\n";

    /// Bitcode is written without debug information. With `-g`, SPIR-V gets the file, line and column of its code.
    ///
    /// `check` reports this only if it has been made an error.
    IGNORED_DEBUG_INFO = Warning "W0752" "ignored-debug-info",
        bad "// command: build\n// options: -g\nkernel void k() {}\n",
        good "// options: -g --target=spirv64\nkernel void k() {}\n";

    /// Only SPIR-V 1.4 and later can hold the count of `#pragma unroll N` or `opencl_unroll_hint(N)`. In an earlier
    /// version the loop gets no hint, since the hint without a count asks for the whole loop to be unrolled.
    IGNORED_UNROLL_COUNT = All "W0753" "ignored-unroll-count",
        bad "// options: -Wall --target=spirv64\nvoid clear(int *p, int n) {\n#pragma unroll 4\n    \
             for (int i = 0; i < n; i++) p[i] = 0;\n}\n",
        good "// options: -Wall --target=spirv64 --spirv-version=1.4\nvoid clear(int *p, int n) {\n#pragma unroll 4\n    \
              for (int i = 0; i < n; i++) p[i] = 0;\n}\n";

    /// SPIR-V has no weak symbols, so a `weak` function is exported like any other. Linking with a module that also
    /// defines it fails.
    IGNORED_WEAK = Warning "W0754" "ignored-weak",
        bad "// options: --target=spirv64\n__attribute__((weak)) int scale(void) { return 1; }\n",
        good "// options: --target=spirv64\n#ifndef HAS_SCALE\nint scale(void) { return 1; }\n#endif\n";
}
