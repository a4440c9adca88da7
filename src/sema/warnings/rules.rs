//! The checker's warnings: declarations (W03), expressions (W04), statements (W05) and features (W08).
//!
//! E0403 is a warning too; a code never changes.

crate::diagnostic::rules! {
    /// A declaration without a declarator, a tag or enumerators has no effect. See C99 6.7.
    MISSING_DECLARATIONS = Warning "W0301" "missing-declarations",
        bad "kernel void k(global int *v) {\n  int;\n}",
        good "kernel void k(global int *v) {\n  int a = v[0];\n}";

    /// A qualifier or storage class is written twice. One of the two may have been meant for the other side of a `*`.
    /// See C99 6.7.3.
    DUPLICATE_SPECIFIER = Warning "W0302" "duplicate-decl-specifier",
        bad "int get(const int const *p) { return *p; }",
        good "int get(const int *const p) { return *p; }";

    /// An unknown attribute is ignored, so a misspelled one has no effect.
    UNKNOWN_ATTRIBUTE = Warning "W0303" "unknown-attributes",
        bad "struct __attribute__((pakced)) pair { char a; int b; };",
        good "struct __attribute__((packed)) pair { char a; int b; };";

    /// OpenCL C reserves `long long` and `long double` for 128-bit types that no version defines. clspir treats them as
    /// `long` and `double`, while other compilers widen or reject them. It also reserves type names such as `quad`,
    /// `complex`, `imaginary`, `bool4` and `float4x4`, so a typedef must not use them. See OpenCL C 6.3.4.
    RESERVED_TYPE = Warning "W0304" "reserved-type",
        bad "unsigned long long big(void) { return 1; }",
        good "ulong big(void) { return 1; }";

    /// An initializer list has more values than its object has elements or members. The excess values are ignored. See
    /// C99 6.7.8.
    EXCESS_INITIALIZERS = Warning "W0305" "excess-initializers",
        bad "constant int a[2] = {1, 2, 3};",
        good "constant int a[3] = {1, 2, 3};";

    /// An initializer list initializes a subobject twice. The later value overrides the earlier one. See C99 6.7.8.
    INITIALIZER_OVERRIDES = Warning "W0306" "initializer-overrides",
        bad "constant int a[2] = {[0] = 1, [0] = 2};",
        good "constant int a[2] = {[0] = 1, [1] = 2};";

    /// A `static` or `inline` function is called but never defined, so the program will not link. See C99 6.7.4 and
    /// 6.9.
    UNDEFINED_INTERNAL = Warning "W0307" "undefined-internal",
        bad "static int get(void);\nkernel void k(global int *v) {\n  v[0] = get();\n}",
        good "static int get(void) { return 1; }\nkernel void k(global int *v) {\n  v[0] = get();\n}";

    /// Vectors of three components require OpenCL C 1.1, and image types other than `image2d_t` and `image3d_t` require
    /// 1.2. clang accepts them in every version, but other compilers need not. See OpenCL C 6.3.2 and 6.3.3.
    NEWER_TYPE = Warning "W0308" "newer-type",
        bad "// options: -cl-std=CL1.1\nkernel void k(image1d_t line) {}",
        good "// options: -cl-std=CL1.2\nkernel void k(image1d_t line) {}";

    /// A variable is declared but never used.
    UNUSED_VARIABLE = All "W0310" "unused-variable",
        bad "// options: -Wall\nkernel void k(global int *v) {\n  int a = 1;\n}",
        good "// options: -Wall\nkernel void k(global int *v) {\n  v[0] = 1;\n}";

    /// A variable is assigned but never read.
    UNUSED_BUT_SET = All "W0311" "unused-but-set-variable",
        bad "// options: -Wall\nkernel void k(global int *v) {\n  int a;\n  a = v[0];\n}",
        good "// options: -Wall\nkernel void k(global int *v) {\n  int a;\n  a = v[0];\n  v[1] = a;\n}";

    /// A parameter is never used.
    UNUSED_PARAMETER = Optional "W0312" "unused-parameter",
        bad "// options: -Wunused-parameter\nint one(int a) { return 1; }",
        good "// options: -Wunused-parameter\nint one(void) { return 1; }";

    /// A `static` function that is not in a header is never called.
    UNUSED_FUNCTION = All "W0313" "unused-function",
        bad "// options: -Wall\nstatic int one(void) { return 1; }",
        good "// options: -Wall\nstatic int one(void) { return 1; }\nkernel void k(global int *v) {\n  v[0] = one();\n}";

    /// No `goto` refers to a label. In a `switch`, it may be a misspelled `default`.
    UNUSED_LABEL = All "W0314" "unused-label",
        bad "// options: -Wall\nkernel void k(global int *v) {\n  switch (v[0]) {\n  defualt: v[1] = 0;\n  }\n}",
        good "// options: -Wall\nkernel void k(global int *v) {\n  switch (v[0]) {\n  default: v[1] = 0;\n  }\n}";

    /// A kernel has the name of a built-in function, or a function is defined with the name and the parameter types of
    /// one. Drivers differ: some reject the definition, some let it hide all overloads of the built-in, and PoCL renames
    /// it with a macro, so that `clCreateKernel` cannot find the kernel.
    BUILTIN_REDEFINITION = Warning "W0315" "builtin-redefinition",
        bad "kernel void sign(global int *v) { v[0] = v[0] < 0; }",
        good "kernel void sign_bits(global int *v) { v[0] = v[0] < 0; }";

    /// The values of an enum do not all fit in `long`, nor all in `ulong`, so some wrap. clang gives such an enum 128
    /// bits, and C99 6.7.2.2 allows only the values of `int`.
    ENUM_TOO_LARGE = Warning "W0316" "enum-too-large",
        bad "enum { ALL = ULONG_MAX, NEXT };",
        good "enum { ALL = ULONG_MAX, NEXT = 0 };";

    /// A floating-point literal without a suffix is a `double`. Without double-precision support, it is treated as a
    /// `float`. See OpenCL C 6.3.1.1.
    DOUBLE_LITERAL = Warning "W0401" "double-literal",
        bad "// options: -cl-ext=-cl_khr_fp64\nfloat tenth(float a) { return a * 0.1; }",
        good "// options: -cl-ext=-cl_khr_fp64\nfloat tenth(float a) { return a * 0.1f; }";

    /// A decimal literal that is too large for `long` is treated as a `ulong`. See C99 6.4.4.1.
    UNSIGNED_LITERAL = Warning "W0402" "implicitly-unsigned-literal",
        bad "constant ulong most = 18446744073709551615;",
        good "constant ulong most = 18446744073709551615U;";

    /// A floating-point literal is too large or too small for its type, and becomes infinity or zero. See C99 6.4.4.2.
    LITERAL_RANGE = Warning "W0403" "literal-range",
        bad "constant float huge = 1e40f;",
        good "constant float huge = 1e38f;";

    /// A floating-point literal loses its fractional part, or is out of range, in an implicit conversion to an integer
    /// type. See C99 6.3.1.4.
    LITERAL_CONVERSION = Warning "W0404" "literal-conversion",
        bad "kernel void k(global int *v) {\n  v[0] = 0.5f;\n}",
        good "kernel void k(global int *v) {\n  v[0] = 1;\n}";

    /// An integer literal is implicitly converted to a type that is too narrow for it, whether signed or unsigned. See
    /// C99 6.3.1.3.
    CONSTANT_CONVERSION = Warning "W0405" "constant-conversion",
        bad "constant uchar white = 256;",
        good "constant uchar white = 255;";

    /// A conversion between pointers to incompatible types needs a cast. Drivers warn about this and build it. clang 22
    /// makes it an error, as `-Werror=incompatible-pointer-types` does here. See C99 6.5.16.1.
    INCOMPATIBLE_POINTERS = Warning "E0403" "incompatible-pointer-types",
        bad "kernel void k(global int *v) {\n  global float *f = v;\n}",
        good "kernel void k(global int *v) {\n  global float *f = (global float *)v;\n}";

    /// A pointer conversion discards `const` or `volatile`, so the object could then be modified, or its accesses
    /// optimized away. See C99 6.5.16.1.
    DISCARDED_QUALIFIERS = Warning "W0406" "incompatible-pointer-types-discards-qualifiers",
        bad "int get(const int *p) { int *q = p; return *q; }",
        good "int get(const int *p) { const int *q = p; return *q; }";

    /// A pointer to a signed integer type is converted to a pointer to an unsigned one, or the reverse, without a cast.
    /// See C99 6.5.16.1.
    POINTER_SIGN = Warning "W0407" "pointer-sign",
        bad "kernel void k(global int *v) {\n  global uint *u = v;\n}",
        good "kernel void k(global int *v) {\n  global uint *u = (global uint *)v;\n}";

    /// A pointer is cast to an integer type with fewer bits than an address. See C99 6.3.2.3.
    POINTER_TO_INT_CAST = Warning "W0408" "pointer-to-int-cast",
        bad "kernel void k(global int *v) {\n  v[0] = (int)v % 16;\n}",
        good "kernel void k(global int *v) {\n  v[0] = (size_t)v % 16;\n}";

    /// Pointers to incompatible types are compared. See C99 6.5.8 and 6.5.9.
    DISTINCT_POINTERS = Warning "W0409" "compare-distinct-pointer-types",
        bad "int same(int *a, float *b) { return a == b; }",
        good "int same(int *a, float *b) { return a == (int *)b; }";

    /// A pointer is compared with an integer that is not a null pointer constant. See C99 6.5.8 and 6.5.9.
    POINTER_INTEGER_COMPARE = Warning "W0410" "pointer-integer-compare",
        bad "int is_one(int *p) { return p == 1; }",
        good "int is_one(int *p) { return *p == 1; }";

    /// The second and third operands of `?:` point to incompatible types, so the result is a `void` pointer. See
    /// C99 6.5.15.
    POINTER_TYPE_MISMATCH = Warning "W0411" "pointer-type-mismatch",
        bad "void *pick(int c, int *a, float *b) { return c ? a : b; }",
        good "void *pick(int c, int *a, float *b) { return c ? (void *)a : b; }";

    /// Of the second and third operands of `?:`, one is a pointer and the other an integer. See C99 6.5.15.
    CONDITIONAL_TYPE_MISMATCH = Warning "W0412" "conditional-type-mismatch",
        bad "int *pick(int c, int *a) { return c ? a : 1; }",
        good "int *pick(int c, int *a) { return c ? a : 0; }";

    /// The component names `r`, `g`, `b` and `a` require OpenCL C 3.0. See OpenCL C 6.3.7.
    RGBA_SWIZZLE = Warning "W0413" "opencl-unsupported-rgba",
        bad "float red(float4 c) { return c.r; }",
        good "float red(float4 c) { return c.x; }";

    /// An atomic object may be accessed only through the atomic functions. A plain read is not atomic. See
    /// OpenCL C 6.15.12.10.
    PLAIN_ATOMIC_READ = Warning "W0414" "plain-atomic-read",
        bad "// options: -cl-std=CL2.0\nint get(global atomic_int *a) { return *a; }",
        good "// options: -cl-std=CL2.0\nint get(global atomic_int *a) { return atomic_load(a); }";

    /// The divisor of an integer division or remainder is a constant zero, so the result is unspecified. See
    /// OpenCL C 6.5.1.
    DIVISION_BY_ZERO = Warning "W0415" "division-by-zero",
        bad "kernel void k(global int *v) {\n  v[0] = v[1] / (1 / 2);\n}",
        good "kernel void k(global int *v) {\n  v[0] = v[1] * 2;\n}";

    /// The result of an expression is not used, and computing it has no side effect.
    UNUSED_VALUE = Warning "W0416" "unused-value",
        bad "kernel void k(global int *v) {\n  clamp(v[0], 0, 9);\n}",
        good "kernel void k(global int *v) {\n  v[0] = clamp(v[0], 0, 9);\n}";

    /// The result of `==` is not used. It was probably meant to be `=`.
    UNUSED_COMPARISON = Warning "W0417" "unused-comparison",
        bad "kernel void k(global int *v) {\n  v[0] == 1;\n}",
        good "kernel void k(global int *v) {\n  v[0] = 1;\n}";

    /// An assignment is used as a condition, or a comparison is an operand of a bitwise operator: `a & 1 == 0` means
    /// `a & (1 == 0)`.
    PARENTHESES = Warning "W0418" "parentheses",
        bad "kernel void k(global int *v) {\n  if (v[0] & 1 == 0) v[1] = 0;\n}",
        good "kernel void k(global int *v) {\n  if ((v[0] & 1) == 0) v[1] = 0;\n}";

    /// `+` and `-` have higher precedence than shifts: `a << 8 + b` means `a << (8 + b)`.
    SHIFT_PARENTHESES = Warning "W0419" "shift-op-parentheses",
        bad "kernel void k(global int *v) {\n  v[0] = v[1] << 8 + v[2];\n}",
        good "kernel void k(global int *v) {\n  v[0] = (v[1] << 8) + v[2];\n}";

    /// `!` applies only to the left operand: `!a == b` means `(!a) == b`.
    NOT_PARENTHESES = Warning "W0420" "logical-not-parentheses",
        bad "kernel void k(global int *v) {\n  v[0] = !v[1] == v[2];\n}",
        good "kernel void k(global int *v) {\n  v[0] = !(v[1] == v[2]);\n}";

    /// `&&` has higher precedence than `||`, which readers may not expect.
    LOGICAL_PARENTHESES = Optional "W0421" "logical-op-parentheses",
        bad "// options: -Wlogical-op-parentheses\nkernel void k(global int *v) {\n  v[0] = v[1] || v[2] && v[3];\n}",
        good "// options: -Wlogical-op-parentheses\nkernel void k(global int *v) {\n  v[0] = v[1] || (v[2] && v[3]);\n}";

    /// `&` has higher precedence than `^`, and `^` than `|`, which readers may not expect.
    BITWISE_PARENTHESES = Optional "W0422" "bitwise-op-parentheses",
        bad "// options: -Wbitwise-op-parentheses\nkernel void k(global int *v) {\n  v[0] = v[1] | v[2] & 15;\n}",
        good "// options: -Wbitwise-op-parentheses\nkernel void k(global int *v) {\n  v[0] = v[1] | (v[2] & 15);\n}";

    /// A value is compared with a constant outside the range of its type, so the result is always the same.
    OUT_OF_RANGE_COMPARE = Warning "W0423" "tautological-constant-out-of-range-compare",
        bad "int is_end(char c) { return c == 255; }",
        good "int is_end(uchar c) { return c == 255; }";

    /// An integer variable is compared with itself, so the result is always the same.
    SELF_COMPARISON = All "W0424" "tautological-compare",
        bad "// options: -Wall\nint less(int a, int b) { return a < a; }",
        good "// options: -Wall\nint less(int a, int b) { return a < b; }";

    /// A signed integer is compared with an unsigned one, so a negative value is converted to a large positive one. See
    /// C99 6.3.1.8.
    SIGN_COMPARE = Optional "W0425" "sign-compare",
        bad "// options: -Wsign-compare\nint less(int a, uint b) { return a < b; }",
        good "// options: -Wsign-compare\nint less(int a, uint b) { return a < (long)b; }";

    /// A variable is assigned to itself.
    SELF_ASSIGN = All "W0426" "self-assign",
        bad "// options: -Wall\nint get(int a, int b) { a = a; return a + b; }",
        good "// options: -Wall\nint get(int a, int b) { a = b; return a + b; }";

    /// An expression modifies a variable and also reads or modifies it elsewhere, with no sequence point in between.
    /// The behavior is undefined, and compilers differ. See C99 6.5.
    UNSEQUENCED = Warning "W0427" "unsequenced",
        bad "void fill(int *v, int i) { v[i] = i++; }",
        good "void fill(int *v, int i) { v[i] = i; i++; }";

    /// The right operand of `&&` or `||` is a constant other than 0 or 1. The bitwise operator was probably meant.
    CONSTANT_LOGICAL_OPERAND = Warning "W0428" "constant-logical-operand",
        bad "int has_third(int flags) { return flags && 4; }",
        good "int has_third(int flags) { return flags & 4; }";

    /// A parameter that is declared as an array is a pointer, so `sizeof` does not give the size of the array. See
    /// C99 6.7.5.3.
    SIZEOF_ARRAY_ARGUMENT = Warning "W0429" "sizeof-array-argument",
        bad "size_t bytes(uint w[16]) { return sizeof(w); }",
        good "size_t bytes(uint w[16]) { return 16 * sizeof(w[0]); }";

    /// Signed integer arithmetic on literals overflows. It is done in the type of the operands, even where the result
    /// is stored in a wider type. See C99 6.5.
    INTEGER_OVERFLOW = Warning "W0430" "integer-overflow",
        bad "constant long bytes = 4 * 1024 * 1024 * 1024;",
        good "constant long bytes = 4L * 1024 * 1024 * 1024;";

    /// Images, pipes and samplers are not valid operands of `?:`, and a device may need to know at compile time which
    /// one a built-in function gets. Select with `if`, and call the function in each branch. See OpenCL C 6.11 and
    /// 6.15.15.1.
    CONDITIONAL_HANDLE = Warning "W0431" "conditional-handle",
        bad "int get(image2d_t a, image2d_t b, int c) { return get_image_width(c ? a : b); }",
        good "int get(image2d_t a, image2d_t b, int c) { return c ? get_image_width(a) : get_image_width(b); }";

    /// An integer constant is implicitly converted to a floating-point type that cannot represent it, so it is rounded.
    /// A `float` holds every integer only up to 16,777,216; `x <= INT_MAX` is true for a `float` that no `int` holds.
    /// See C99 6.3.1.4.
    INEXACT_INTEGER = Warning "W0432" "implicit-const-int-float-conversion",
        bad "int fits(float x) { return x <= INT_MAX; }",
        good "int fits(float x) { return x < 0x1p31f; }";

    /// Control can reach the closing brace of a function that returns a value. The caller then gets an undefined value.
    /// See C99 6.9.1.
    RETURN_TYPE = Warning "W0501" "return-type",
        bad "int sign_of(int a) {\n  if (a < 0) return -1;\n}",
        good "int sign_of(int a) {\n  if (a < 0) return -1;\n  return 1;\n}";

    /// A `switch` on an enum has no `default`, and no case for one of the enumerators.
    SWITCH = Warning "W0505" "switch",
        bad "enum axis { X, Y };\nvoid step_along(enum axis a, int *p) { switch (a) { case X: p[0]++; } }",
        good "enum axis { X, Y };\nvoid step_along(enum axis a, int *p) { switch (a) { case X: p[0]++; default:; } }";

    /// A `;` directly after the condition is the whole body of an `if`, so the next statement always runs.
    EMPTY_BODY = Warning "W0502" "empty-body",
        bad "kernel void k(global int *v) {\n  if (v[0]);\n    v[1] = 0;\n}",
        good "kernel void k(global int *v) {\n  if (v[0])\n    v[1] = 0;\n}";

    /// An `else` belongs to the nearest `if`, however it is indented. See C99 6.8.4.1.
    DANGLING_ELSE = Warning "W0503" "dangling-else",
        bad "kernel void k(global int *v) {\n  if (v[0])\n    if (v[1]) v[2] = 1;\n  else v[2] = 0;\n}",
        good "kernel void k(global int *v) {\n  if (v[0]) {\n    if (v[1]) v[2] = 1;\n  } else v[2] = 0;\n}";

    /// A statement is indented like the body of the `if` or loop before it, but is not part of that body.
    MISLEADING_INDENTATION = All "W0504" "misleading-indentation",
        bad "// options: -Wall\nkernel void k(global int *v) {\n  if (v[0])\n    v[1] = 0;\n    v[2] = 0;\n}",
        good "// options: -Wall\nkernel void k(global int *v) {\n  if (v[0]) {\n    v[1] = 0;\n    v[2] = 0;\n  }\n}";

    /// A built-in function or type belongs to one vendor's extension, and other drivers reject it.
    ///
    /// The macros of such extensions are undefined unless `--device`, a GPU target or `-cl-ext` turns them on, so a use
    /// under `#ifdef` is not reported. Where `--device` or `-cl-ext` rules the extension out, the use is an error.
    VENDOR_EXTENSION = Warning "W0810" "vendor-extension",
        bad "uint rotate_right(uint x) { return amd_bitalign(x, x, 8u); }",
        good "uint rotate_right(uint x) {\n#ifdef cl_amd_media_ops\n  return amd_bitalign(x, x, 8u);\n#else\n  \
              return rotate(x, 24u);\n#endif\n}";

    /// A memory order, a memory scope or a depth image type is used while its optional feature is off.
    ///
    /// The specification requires the feature, although clang does not check it. Under `--device` this is an error.
    /// `atomic_work_item_fence` may acquire and release on every device.
    MISSING_FEATURE = Warning "W0811" "missing-feature",
        bad "// options: -cl-std=CL3.0 -cl-ext=-all\nint get(global atomic_int *p) {\n  \
             return atomic_load_explicit(p, memory_order_acquire, memory_scope_work_group);\n}",
        good "// options: -cl-std=CL3.0 -cl-ext=-all\nint get(global atomic_int *p) {\n  \
              return atomic_load_explicit(p, memory_order_relaxed, memory_scope_work_group);\n}";
}
