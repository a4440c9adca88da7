//! What is valid OpenCL C, but cannot be built.

use crate::diagnostic::rules;

rules! {
    /// SPIR and SPIR-V are portable formats with no instruction set to write assembly in. Put the statement under a
    /// macro that only the device with that instruction set defines, and give the other devices OpenCL C.
    ///
    /// Only `build` reports this, and only for a statement that a kernel or an external function can reach.
    INLINE_ASM = Error "E0701" "inline-asm",
        bad "kernel void k(global uint *p) {\n    asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(*p));\n}\n",
        good "kernel void k(global uint *p) {\n    *p = get_local_id(0) % 32;\n}\n";

    /// Each external function and variable needs a symbol of its own. Two can end up with the same one through an
    /// `asm` label, or in the `khronos` dialect as overloads that differ only in the access of an image or a pipe,
    /// which its symbols leave out. Rename one of them, or make it `static`.
    ///
    /// Only `build` reports this.
    SYMBOL_CLASH = Error "E0702" "symbol-clash",
        bad "__attribute__((overloadable)) void f(read_only image2d_t i) {}\n\
             __attribute__((overloadable)) void f(write_only image2d_t i) {}\n",
        good "__attribute__((overloadable)) void f(read_only image2d_t i) {}\n\
              __attribute__((overloadable)) void g(write_only image2d_t i) {}\n";

    /// No conversion of `printf` takes a struct or a union, and no runtime can receive one. Pass its members.
    ///
    /// Only `build` reports this.
    VARIADIC_RECORD = Error "E0703" "variadic-record",
        bad "struct S { int x; };\nkernel void k(struct S s) {\n    printf(\"%d\", s);\n}\n",
        good "struct S { int x; };\nkernel void k(struct S s) {\n    printf(\"%d\", s.x);\n}\n";
}
