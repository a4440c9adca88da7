//! The rules that concern a project, and no single compilation.

use crate::diagnostic::rules;

rules! {
    /// `clspir build FOLDER` has written a module that no host can use: it has no kernel, and no function or variable
    /// for another module to link with. Usually its kernels stand under a macro that the config does not define, or the
    /// file is a part of another source. `-Werror` leaves this a warning.
    EMPTY_MODULE = Warning "W0830" "empty-module",
        bad "// command: build . -o out\nstatic inline int twice(int x) { return 2 * x; }\n",
        good "// command: build . -o out\nint twice(int x) { return 2 * x; }\n";

    /// A pattern of `clspir.toml` matches no file in the config's folder, so it has no effect. It is misspelled, or its
    /// files have moved or are ignored by git. The same holds for a `[kernels.NAME]` table that names no kernel,
    /// or a parameter that its kernel lacks.
    UNMATCHED_PATTERN = Warning "W0831" "unmatched-pattern",
        bad "// command: check .\n// config: files = [{ match = '*.c1', options = '-Wall' }]\nkernel void k() {}\n",
        good "// command: check .\n// config: files = [{ match = '*.cl', options = '-Wall' }]\nkernel void k() {}\n";

    /// No program, variant or device of the project compiles this kernel, so nothing in it has been checked. Add a
    /// variant or a `[[programs]]` entry that defines the macro which enables it, or list the file under `exclude`.
    ///
    /// It is reported when a folder is checked. Kernels under `#if 0` count as commented out.
    KERNEL_NEVER_COMPILED = Warning "W0832" "kernel-never-compiled",
        bad "// command: check .\n#ifdef WITH_BLUR\nkernel void blur() {}\n#endif\n",
        good "// command: check .\n// config: variants = { plain = '', blur = '-D WITH_BLUR' }\n\
              #ifdef WITH_BLUR\nkernel void blur() {}\n#endif\n";

    /// A string in host code uses a name that it does not declare, or a placeholder. The host is taken to supply it at
    /// run time, so the string's kernels are only partly checked. To check them in full, name the string in a
    /// `[[programs]]` entry, and define the name there.
    HOST_SUPPLIED = Optional "W0833" "host-supplied",
        bad "// options: -Whost-supplied\nR\"(kernel void k(global int *p) { *p = SIZE; })\"\n",
        good "// options: -Whost-supplied -DSIZE=4\nR\"(kernel void k(global int *p) { *p = SIZE; })\"\n";
}
