//! What a kernel has too much of for a device.

use crate::diagnostic::rules;

rules! {
    /// The `local` variables that a kernel uses, with those of the kernels that it calls, are larger than the device's
    /// local memory. Use smaller tiles, or let the host choose their size through a `local` pointer argument.
    ///
    /// What the host passes through such arguments comes on top, and is not counted.
    LOCAL_MEMORY = Strict "E0830" "local-memory-limit",
        bad "// options: --device=nvidia\nkernel void k(global int *p) {\n    local int tile[128][128];\n    \
             tile[0][0] = 1;\n}\n",
        good "// options: --device=nvidia\nkernel void k(global int *p) {\n    local int tile[64][64];\n    \
              tile[0][0] = 1;\n}\n";

    /// The `constant` variables that a kernel reaches are together larger than the device's constant buffer. Pass a
    /// large table as a `const global` pointer.
    CONSTANT_MEMORY = Strict "E0831" "constant-memory-limit",
        bad "// options: --device=nvidia\nconstant int table[20000] = {1};\n\
             kernel void k(global int *p) { *p = table[*p]; }\n",
        good "// options: --device=nvidia\nkernel void k(global int *p, const global int *table) { *p = table[*p]; }\n";

    /// A kernel has more `constant` pointers, images or samplers than the device allows. Samplers count whether they
    /// are arguments or constants.
    ARGUMENT_COUNT = Strict "E0832" "argument-limit",
        bad "// options: --device=embedded\n\
             kernel void k(constant int *a, constant int *b, constant int *c, constant int *d, constant int *e) {}\n",
        good "// options: --device=embedded\n\
              kernel void k(constant int *a, constant int *b, constant int *c, constant int *d, global int *e) {}\n";

    /// A kernel's arguments are together larger than the device can pass. Pass a large struct through a pointer.
    PARAMETER_SIZE = Strict "E0833" "parameter-size-limit",
        bad "// options: --device=pocl\nstruct filter { float taps[512]; };\nkernel void k(struct filter f) {}\n",
        good "// options: --device=pocl\nstruct filter { float taps[512]; };\n\
              kernel void k(constant struct filter *f) {}\n";

    /// `reqd_work_group_size` asks for more work-items than the device has in a group, in all or in one dimension.
    ///
    /// The specification promises only groups of one work-item, so the minimal devices allow no more.
    WORK_GROUP_SIZE = Strict "E0834" "work-group-size-limit",
        bad "// options: --device=nvidia\n__attribute__((reqd_work_group_size(64, 32, 1))) kernel void k() {}\n",
        good "// options: --device=nvidia\n__attribute__((reqd_work_group_size(32, 32, 1))) kernel void k() {}\n";
}
