//! Valid OpenCL C that a target does not support.

use crate::diagnostic::rules;

rules! {
    /// SPIR and SPIR-V are portable formats with no instruction set to write assembly in. Put the statement under a
    /// macro that only the device with that instruction set defines, and give the other devices OpenCL C.
    ///
    /// This is reported only for a statement that a kernel or an external function can reach.
    INLINE_ASM = Error "E0701" "inline-asm",
        bad "kernel void k(global uint *p) {\n    asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(*p));\n}\n",
        good "kernel void k(global uint *p) {\n    *p = get_local_id(0) % 32;\n}\n";

    /// Each external function and variable needs a symbol of its own. Two can end up with the same one through an
    /// `asm` label, or in the `khronos` dialect as overloads that differ only in the access of an image or a pipe,
    /// which its symbols leave out. Rename one of them, or make it `static`.
    SYMBOL_CLASH = Error "E0702" "symbol-clash",
        bad "__attribute__((overloadable)) void f(read_only image2d_t i) {}\n\
             __attribute__((overloadable)) void f(write_only image2d_t i) {}\n",
        good "__attribute__((overloadable)) void f(read_only image2d_t i) {}\n\
              __attribute__((overloadable)) void g(write_only image2d_t i) {}\n";

    /// No conversion of `printf` takes a struct or a union, and no runtime can receive one. Pass its members.
    VARIADIC_RECORD = Error "E0703" "variadic-record",
        bad "struct S { int x; };\nkernel void k(struct S s) {\n    printf(\"%d\", s);\n}\n",
        good "struct S { int x; };\nkernel void k(struct S s) {\n    printf(\"%d\", s.x);\n}\n";

    /// On a GPU target, each `%0` or `%[name]` in inline assembly must name an operand, and each operand must be a
    /// scalar, a vector or a pointer with a constraint that the target has. Operands in memory (`m`) are not supported:
    /// pass the address in a register.
    ASM_OPERAND = Error "E0704" "asm-operand",
        bad "// options: --target=nvptx64\nkernel void k(global uint *p) {\n    asm(\"mov.u32 %0, %laneid;\" : \"=r\"(*p));\n}\n",
        good "// options: --target=nvptx64\nkernel void k(global uint *p) {\n    asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(*p));\n}\n";

    /// These are not supported on `amdgcn`, `r600` and `nvptx64`: a block that is launched as a kernel; under
    /// `--runtime=hip`, a `printf` whose format is not known; and a zeroed object of more than 16 MiB that holds
    /// pointers whose null is not zero.
    NOT_FOR_GPU = Error "E0705" "not-for-gpu",
        bad "// options: --target=amdgcn -cl-std=CL2.0\nkernel void k(global int *p) {\n    \
             enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; });\n}\n",
        good "// options: --target=spirv64 -cl-std=CL2.0\nkernel void k(global int *p) {\n    \
              enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; });\n}\n";

    /// SPIR bitcode has no valid form for the call of a kernel that another module defines: current LLVM forbids the
    /// call, and Khronos's verifier the declaration. Move the kernel's body into a plain function and call that, or
    /// define both kernels in one file. SPIR-V and the GPU targets can express the call.
    FOREIGN_KERNEL = Error "E0706" "foreign-kernel",
        bad "kernel void clear(global int *p);\nkernel void k(global int *p) {\n    clear(p);\n}\n",
        good "void clear(global int *p);\nkernel void k(global int *p) {\n    clear(p);\n}\n";

    /// Qualcomm does not publish the values of the constants of `cl_qcom_subgroup_shuffle`, nor the types of
    /// `cl_qcom_accelerated_image_ops`, so a call of their functions cannot be compiled. Give the driver the source.
    /// `--device=adreno` takes only source, and checks such calls.
    UNPUBLISHED_BUILTIN = Error "E0707" "unpublished-builtin",
        bad "// options: -cl-ext=+cl_qcom_subgroup_shuffle\nint swap(int x) {\n    \
             return qcom_sub_group_shuffle_xor(x, 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM, 0);\n}\n",
        good "// options: --device=adreno\nint swap(int x) {\n    \
              return qcom_sub_group_shuffle_xor(x, 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM, 0);\n}\n";
}
