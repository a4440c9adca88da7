//! The registry of every stage's rules, and the driver's own.

use crate::diagnostic::{Rule, rules};

/// Every rule, stage by stage.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    #[rustfmt::skip]
    let stages = [
        crate::lex::rules::RULES,
        crate::preprocess::rules::RULES,
        crate::syntax::rules::RULES,
        crate::sema::rules::RULES,
        crate::sema::warnings::RULES,
        crate::lint::rules::RULES,
        crate::lower::rules::RULES,
        crate::options::rules::RULES,
        super::kernels::rules::RULES,
        RULES,
    ];
    stages.into_iter().flatten().copied()
}

rules! {
    /// The source is valid, but SPIR-V has no form for it: `__builtin_trap`, a struct with an array of no elements, or
    /// an initialiser that leads back to its own variable, for example. Rewrite it, or build for `spir64`.
    ///
    /// Only `build` reports this.
    NOT_IN_SPIRV = Error "E0750" "not-in-spirv",
        bad "// options: --target=spirv64\nkernel void k(global int *p) {\n    if (*p < 0) __builtin_trap();\n}\n",
        good "// options: --target=spirv64\nkernel void k(global int *p) {\n    if (*p < 0) printf(\"negative\");\n}\n";

    /// A built-in or an attribute came in a later version of SPIR-V than `--spirv-version` names. Without that option,
    /// a module gets the lowest version that it needs.
    ///
    /// Only `build` reports this.
    SPIRV_TOO_OLD = Error "E0751" "spirv-too-old",
        bad "// options: --target=spirv64 --spirv-version=1.2 -cl-std=CL2.0\n\
             kernel void k(global int *p) {\n    *p = sub_group_elect();\n}\n",
        good "// options: --target=spirv64 --spirv-version=1.3 -cl-std=CL2.0\n\
              kernel void k(global int *p) {\n    *p = sub_group_elect();\n}\n";

    /// Bitcode is written without debug information. With `-g`, SPIR-V gets the file, line and column of its code.
    ///
    /// Only `build` reports this.
    IGNORED_DEBUG_INFO = Warning "W0752" "ignored-debug-info",
        bad "// options: -g\nkernel void k() {}\n",
        good "// options: -g --target=spirv64\nkernel void k() {}\n";

    /// A `-W` option names no warning, so it does nothing. `clspir explain` lists the names.
    ///
    /// Scripts written for clang may name warnings that clspir lacks. So `-Werror` leaves this a warning, and
    /// `-Wno-NAME` draws it only when the name is close to a known one.
    UNKNOWN_WARNING_OPTION = Warning "W0820" "unknown-warning-option",
        bad "// options: -Wmispelt-extension\nkernel void k() {}",
        good "// options: -Wmisspelt-extension\nkernel void k() {}";

    /// A `clspir: allow(...)` comment names a warning that its line does not draw. Left in place, it would hide the
    /// next real one.
    ///
    /// A comment is used if any variant, device or including file of the check uses it. One in text that `#if` skips,
    /// or for a warning that is off, is not reported.
    UNUSED_SUPPRESSION = Warning "W0821" "unused-suppression",
        bad "float red(float4 c) { return c.x; } // clspir: allow(opencl-unsupported-rgba)\n",
        good "float red(float4 c) { return c.r; } // clspir: allow(opencl-unsupported-rgba)\n";

    /// A comment starts with `clspir:` and allows nothing. It must go on with `allow(...)` or `allow-file(...)`, which
    /// hold the names or codes of warnings, with commas between them. A reason may follow.
    MALFORMED_SUPPRESSION = Warning "W0822" "malformed-suppression",
        bad "float red(float4 c) { return c.r; } // clspir: allow(opencl-unsuported-rgba)\n",
        good "float red(float4 c) { return c.r; } // clspir: allow(opencl-unsupported-rgba)\n";
}
