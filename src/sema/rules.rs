//! The checker's errors: declarations (E03), expressions (E04) and statements (E05).

crate::diagnostic::rules! {
    /// A variable, function or label must be declared before it is used; there are no implicit function declarations.
    /// If the host supplies the name as a macro, give it with `-D`. See C99 6.5.1, and OpenCL C 6.11.
    UNKNOWN_NAME = Error "E0301" "unknown-name",
        bad "kernel void k(global int *v) {\n  v[get_globl_id(0)] = 1;\n}",
        good "kernel void k(global int *v) {\n  v[get_global_id(0)] = 1;\n}";

    /// A type name must be a built-in type or an earlier typedef. A tag needs its keyword: `struct`, `union` or `enum`.
    /// See C99 6.7.2 and 6.7.7.
    UNKNOWN_TYPE = Error "E0302" "unknown-type",
        bad "kernel void k(global int *v) {\n  flaot4 a = 0;\n}",
        good "kernel void k(global int *v) {\n  float4 a = 0;\n}";

    /// An identifier has one definition in its scope. The built-ins count as defined at program scope. See C99 6.7 and
    /// 6.9.
    REDEFINITION = Error "E0303" "redefinition",
        bad "kernel void k(global int *v) {\n  int a = 1;\n  int a = 2;\n}",
        good "kernel void k(global int *v) {\n  int a = 1;\n  int b = 2;\n}";

    /// All declarations of a function, variable or tag must have compatible types and the same linkage. Two functions
    /// can share a name only with `__attribute__((overloadable))`. See C99 6.2.2, 6.2.7 and 6.7.2.3.
    CONFLICTING_DECLARATION = Error "E0304" "conflicting-declaration",
        bad "int twice(int a);\nfloat twice(float a) { return a + a; }",
        good "float twice(float a);\nfloat twice(float a) { return a + a; }";

    /// The type, function or construct requires a version, feature or extension that the options do not enable.
    /// `clspir features` lists what is enabled. See OpenCL C 6.2.
    UNAVAILABLE = Error "E0305" "switched-off",
        bad "kernel void k(global int *v) {\n  v[0] = work_group_reduce_add(v[1]);\n}",
        good "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  v[0] = work_group_reduce_add(v[1]);\n}";

    /// Values of type `half` require the extension `cl_khr_fp16` and its pragma. Without them, `half` is only a storage
    /// format: point to it, and access it with `vload_half` and `vstore_half`. See OpenCL C 6.3.1.2.
    HALF_VALUE = Error "E0306" "half-value",
        bad "kernel void k(global half *h, global float *v) { v[0] = h[0]; }",
        good "kernel void k(global half *h, global float *v) { v[0] = vload_half(0, h); }";

    /// This is an extension of C that other compilers may accept, but that is not part of OpenCL C and that clspir does
    /// not support.
    NOT_SUPPORTED = Error "E0307" "not-supported",
        bad "typedef int byte __attribute__((mode(QI)));",
        good "typedef char byte;";

    /// An implementation limit is exceeded: an object is larger than 4 GiB, a type has more than 256 levels, range
    /// designators initialize more than 4,194,304 elements, or a statement or expression is nested more than 40,000
    /// levels deep.
    LIMIT_EXCEEDED = Error "E0308" "checker-limit",
        bad "constant int table[1L << 40] = {1};",
        good "constant int table[1 << 10] = {1};";

    /// The type specifiers of a declaration must name exactly one type. There is no implicit `int`. See C99 6.7.2, and
    /// OpenCL C 6.3.1.
    INVALID_TYPE = Error "E0310" "invalid-type",
        bad "kernel void k(global int *v) {\n  unsigned float a = 1;\n}",
        good "kernel void k(global int *v) {\n  float a = 1;\n}";

    /// A storage class, qualifier or function specifier is not allowed on this declaration. OpenCL C has neither `auto`
    /// nor `register`. See C99 6.7.1, 6.7.3 and 6.7.4, and OpenCL C 6.10.
    INVALID_SPECIFIER = Error "E0311" "invalid-specifier",
        bad "kernel void k(global int *v) {\n  register int a = v[0];\n}",
        good "kernel void k(global int *v) {\n  int a = v[0];\n}";

    /// Each kind of declaration allows only some address spaces. Parameters and ordinary variables are `private`.
    /// `local` and `constant` variables are declared in the outermost scope of a kernel. Program scope variables are
    /// `constant`, or `global` where the version or a feature allows it. See OpenCL C 6.7.6.
    ADDRESS_SPACE = Error "E0312" "address-space",
        bad "kernel void k(global int *v) {\n  if (v[0]) {\n    local int tile[16];\n  }\n}",
        good "kernel void k(global int *v) {\n  local int tile[16];\n  if (v[0]) {\n  }\n}";

    /// An image has one of the access qualifiers `read_only`, `write_only` and `read_write`, and a pipe one of the
    /// first two. No other type has one. See OpenCL C 6.8.
    ACCESS_QUALIFIER = Error "E0313" "access-qualifier",
        bad "kernel void k(read_only global int *v) {}",
        good "kernel void k(global const int *v) {}";

    /// Only a parameter can have an image or pipe type. There are no pointers to images, pipes, samplers or blocks, no
    /// arrays of them, and no members of those types. An `event_t` is a private variable or parameter. See
    /// OpenCL C 6.11 and 6.14.5.
    RESTRICTED_TYPE = Error "E0314" "restricted-type",
        bad "kernel void k(image2d_t images[2]) {}",
        good "kernel void k(image2d_t first, image2d_t second) {}";

    /// An object needs a complete type, whose size is known: not `void`, an array of unknown size, or a struct that is
    /// declared but not yet defined. See C99 6.2.5 and 6.7.
    INCOMPLETE_TYPE = Error "E0315" "incomplete-type",
        bad "struct point;\nkernel void k(void) { struct point p; }",
        good "struct point { int x, y; };\nkernel void k(void) { struct point p; }";

    /// An array size cannot be negative, and the size of the element type must be a multiple of its alignment. See
    /// C99 6.7.5.2.
    INVALID_ARRAY = Error "E0316" "invalid-array",
        bad "kernel void k(global int *v) {\n  int a[2 - 3];\n}",
        good "kernel void k(global int *v) {\n  int a[3 - 2];\n}";

    /// OpenCL C has no bit-fields, and a flexible array member must be the last member of its struct. See C99 6.7.2.1,
    /// and OpenCL C 6.11.
    INVALID_MEMBER = Error "E0317" "invalid-member",
        bad "struct flags { uint seen : 1; };",
        good "struct flags { uchar seen; };";

    /// An attribute or unroll hint has invalid arguments, or does not apply to this declaration or statement. See
    /// OpenCL C 6.9.2 and 6.13.
    INVALID_ATTRIBUTE = Error "E0318" "invalid-attribute",
        bad "__attribute__((reqd_work_group_size(64))) kernel void k(void) {}",
        good "__attribute__((reqd_work_group_size(64, 1, 1))) kernel void k(void) {}";

    /// A function cannot be named `main`, be variadic, or return an array, a function, a block, an image, a pipe or a
    /// sampler. See C99 6.7.5.3, and OpenCL C 6.11.
    INVALID_FUNCTION = Error "E0319" "invalid-function",
        bad "int sum(int count, ...);",
        good "int sum(int count, const int *terms);";

    /// A parameter cannot have the type `void`. A lone, unnamed `void` means that there are no parameters. See
    /// C99 6.7.5.3.
    INVALID_PARAMETER = Error "E0320" "invalid-parameter",
        bad "int next(void, int a);",
        good "int next(int a);";

    /// A kernel must return `void`, and cannot be `static`, because the host calls it. See OpenCL C 6.10 and 6.11.
    INVALID_KERNEL = Error "E0321" "invalid-kernel",
        bad "kernel int k(global int *v) { return v[0]; }",
        good "kernel void k(global int *v) { v[1] = v[0]; }";

    /// A kernel parameter must have a type that the host can pass. A pointer must point to the `global`, `constant` or
    /// `local` address space. `bool`, `size_t` and `event_t` are not allowed, not even inside a struct. Pointer members
    /// and pointers to pointers require OpenCL C 2.0. See OpenCL C 6.11.
    KERNEL_PARAMETER = Error "E0322" "kernel-parameter",
        bad "kernel void k(int *v) {}",
        good "kernel void k(global int *v) {}";

    /// OpenCL C has no function pointers, so the name of a function can only be called. See OpenCL C 6.11.
    FUNCTION_POINTER = Error "E0323" "function-pointer",
        bad "kernel void k(global int *v) {\n  v[0] = get_work_dim;\n}",
        good "kernel void k(global int *v) {\n  v[0] = get_work_dim();\n}";

    /// Which block a call runs must be known at compile time. So a block variable is initialized in its declaration,
    /// and a block is never a parameter and is never captured by another block. See OpenCL C 6.14.5.
    INVALID_BLOCK = Error "E0324" "invalid-block",
        bad "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  int (^get)(void);\n}",
        good "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  int (^get)(void) = ^{ return 1; };\n}";

    /// An initializer must match the type of its object. A `constant` variable must have one. A `local` variable cannot
    /// have one, because the work-items of a work-group share it. See C99 6.7.8, and OpenCL C 6.7.7.
    INVALID_INITIALIZER = Error "E0325" "invalid-initializer",
        bad "kernel void k(global int *v) {\n  local int total = 0;\n}",
        good "kernel void k(global int *v) {\n  local int total;\n  if (get_local_id(0) == 0) total = 0;\n  barrier(CLK_LOCAL_MEM_FENCE);\n\
             }";

    /// Array sizes, case labels, enumerator values and the initializers of `constant` and `global` variables must be
    /// constant expressions. OpenCL C has no variable length arrays. See C99 6.6, and OpenCL C 6.7.7 and 6.11.
    NOT_CONSTANT = Error "E0326" "not-constant",
        bad "kernel void k(global int *v) {\n  int window[v[0]];\n}",
        good "kernel void k(global int *v) {\n  int window[16];\n}";

    /// The condition of a `_Static_assert` is false. See C11 6.7.10.
    STATIC_ASSERTION = Error "E0327" "static-assertion",
        bad "_Static_assert(sizeof(float3) == 12, \"packed\");",
        good "_Static_assert(sizeof(float3) == 16, \"padded\");";

    /// A value that is assigned, passed or returned must convert implicitly to the required type. Scalars convert to
    /// each other and to vectors. There are no implicit conversions between vector types. See C99 6.5.16.1, and
    /// OpenCL C 6.4.1.
    TYPE_MISMATCH = Error "E0401" "type-mismatch",
        bad "float4 widen(int4 a) { return a; }",
        good "float4 widen(int4 a) { return convert_float4(a); }";

    /// A pointer cannot be converted to another address space, not even by a cast. The exception is the generic address
    /// space, which contains `global`, `local` and `private`. See OpenCL C 6.7.9.
    POINTER_SPACE = Error "E0402" "pointer-space",
        bad "kernel void k(global int *v) {\n  int *first = v;\n}",
        good "kernel void k(global int *v) {\n  global int *first = v;\n}";

    /// A conversion between a pointer and an integer needs a cast. See C99 6.5.4 and 6.5.16.1.
    INT_CONVERSION = Strict "E0404" "int-conversion",
        bad "kernel void k(global int *v) {\n  int first = v;\n}",
        good "kernel void k(global int *v) {\n  int first = *v;\n}";

    /// A cast converts scalars and pointers, and widens a scalar to a vector. Between vector types, `convert_TYPE`
    /// converts the values, and `as_TYPE` reinterprets the bits of a type of the same size. See C99 6.5.4, and
    /// OpenCL C 6.4.2 to 6.4.4.
    INVALID_CAST = Error "E0405" "invalid-cast",
        bad "float4 widen(int4 a) { return (float4)a; }",
        good "float4 widen(int4 a) { return convert_float4(a); }";

    /// The operator does not take operands of these types. Two vectors must have the same type. A scalar beside a
    /// vector cannot have a higher rank than the vector's element type: `0.5` is a `double`, and `1` is an `int`. See
    /// C99 6.5, and OpenCL C 6.4.6 and 6.5.
    INVALID_OPERAND = Error "E0406" "invalid-operand",
        bad "float4 halve(float4 a) { return a * 0.5; }",
        good "float4 halve(float4 a) { return a * 0.5f; }";

    /// The condition of `if` or of a loop must be a scalar, and the controlling expression of `switch` an integer. The
    /// condition of `?:` must be an integer, a pointer, or an integer vector whose components match those of the result
    /// in number and size. See C99 6.8.4 and 6.8.5, and OpenCL C 6.5.9.
    INVALID_CONDITION = Error "E0407" "invalid-condition",
        bad "int test(float4 a) { if (a > 0) return 1; return 0; }",
        good "int test(float4 a) { if (all(a > 0)) return 1; return 0; }";

    /// Assignment, `++` and `--` require a modifiable lvalue: an object that is not `const`, not in the `constant`
    /// address space, not an array, and not a swizzle with duplicate components. See C99 6.3.2.1 and 6.5.16, and
    /// OpenCL C 6.3.7.
    NOT_ASSIGNABLE = Error "E0408" "not-assignable",
        bad "kernel void k(constant int *v) { v[0] = 1; }",
        good "kernel void k(global int *v) { v[0] = 1; }";

    /// `&` requires an lvalue, and cannot take the address of a vector component. See C99 6.5.3.2, and OpenCL C 6.3.7.
    NO_ADDRESS = Error "E0409" "no-address",
        bad "void clear(float4 *a) { float *x = &a->x; *x = 0; }",
        good "void clear(float4 *a) { a->x = 0; }";

    /// A subscript expression requires an array or a pointer, and an integer. See C99 6.5.2.1.
    INVALID_INDEX = Error "E0410" "invalid-index",
        bad "kernel void k(global int *v) {\n  v[1.5f] = 0;\n}",
        good "kernel void k(global int *v) {\n  v[1] = 0;\n}";

    /// `.` requires a struct, a union or a vector, and `->` a pointer to one. The member must exist. See C99 6.5.2.3.
    UNKNOWN_MEMBER = Error "E0411" "unknown-member",
        bad "struct size { int width; };\nint get(struct size s) { return s.widht; }",
        good "struct size { int width; };\nint get(struct size s) { return s.width; }";

    /// A swizzle selects 1, 2, 3, 4, 8 or 16 of the vector's components, in one notation: `xyzw`, `rgba`, or `s` and
    /// hexadecimal digits. `lo`, `hi`, `even` and `odd` select half of the components. See OpenCL C 6.3.7.
    INVALID_SWIZZLE = Error "E0412" "invalid-swizzle",
        bad "float last(float2 a) { return a.z; }",
        good "float last(float2 a) { return a.y; }";

    /// A vector literal gives every component, or one scalar for all of them. See OpenCL C 6.3.6.
    COMPONENT_COUNT = Error "E0413" "lane-count",
        bad "float4 point(float x, float y) { return (float4)(x, y, 1); }",
        good "float4 point(float x, float y) { return (float4)(x, y, 0, 1); }";

    /// Only a function or a block can be called. A variable hides a built-in function of the same name. See
    /// C99 6.5.2.2.
    NOT_CALLABLE = Error "E0414" "not-callable",
        bad "kernel void k(global int *v) {\n  int min = v[0];\n  v[1] = min(v[2], 0);\n}",
        good "kernel void k(global int *v) {\n  int least = v[0];\n  v[1] = min(v[2], 0);\n}";

    /// A call must have one argument for each parameter. See C99 6.5.2.2.
    ARGUMENT_COUNT = Error "E0415" "argument-count",
        bad "int add(int a, int b);\nint next(int a) { return add(a); }",
        good "int add(int a, int b);\nint next(int a) { return add(a, 1); }";

    /// No overload of the function matches these arguments. Vectors are never converted implicitly, and pointers keep
    /// their address space. See OpenCL C 6.15.
    NO_OVERLOAD = Error "E0416" "no-overload",
        bad "float size(float a) { return abs(a); }",
        good "float size(float a) { return fabs(a); }";

    /// The arguments need implicit conversions, and no overload matches better than all the others. Convert the
    /// arguments to the parameter types of one overload.
    AMBIGUOUS_CALL = Error "E0417" "ambiguous-call",
        bad "kernel void k(global int *v) {\n  v[0] = max(get_global_id(0), 1);\n}",
        good "kernel void k(global int *v) {\n  v[0] = max(get_global_id(0), (size_t)1);\n}";

    /// Only an atomic variable in the `global` address space can have an initializer. Initialize others with
    /// `atomic_init`. See OpenCL C 6.15.12.1.
    ATOMIC_INITIALIZER = Error "E0418" "atomic-initializer",
        bad "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  atomic_int count = 0;\n}",
        good "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  local atomic_int count;\n  if (get_local_id(0) == 0) atomic_init(&count, 0);\n\
             }";

    /// `a < b < c` does not test a range: it compares the result of `a < b`, 0 or 1, with `c`. See C99 6.5.8.
    CHAINED_COMPARISON = Strict "E0419" "parentheses",
        bad "int inside(int a) { return 0 < a < 9; }",
        good "int inside(int a) { return 0 < a && a < 9; }";

    /// A `return` statement has a value if, and only if, the function's return type is not `void`. See C99 6.8.6.4.
    RETURN_MISMATCH = Strict "E0501" "return-mismatch",
        bad "kernel void k(global int *v) {\n  return 0;\n}",
        good "kernel void k(global int *v) {\n  return;\n}";

    /// `break` must be in a loop or a `switch`, `continue` in a loop, and `case` and `default` in a `switch`. Nothing
    /// can jump into a statement expression. See C99 6.8.1 and 6.8.6.
    MISPLACED_JUMP = Error "E0502" "misplaced-jump",
        bad "kernel void k(global int *v) {\n  if (v[0]) break;\n}",
        good "kernel void k(global int *v) {\n  if (v[0]) return;\n}";

    /// A `switch` has at most one case for each value, and at most one `default`. See C99 6.8.4.2.
    DUPLICATE_CASE = Error "E0503" "duplicate-case",
        bad "kernel void k(global int *v) {\n  switch (v[0]) {\n  case 1: break;\n  case 1: break;\n  }\n}",
        good "kernel void k(global int *v) {\n  switch (v[0]) {\n  case 1: break;\n  case 2: break;\n  }\n}";

    /// In inline assembly, the constraint of an output starts with `=` or `+`, and that of an input does not.
    INVALID_ASM = Error "E0504" "invalid-asm",
        bad "kernel void k(global int *v) {\n  __asm__(\"mov.u32 %0, 1;\" : \"r\"(v[0]));\n}",
        good "// options: --target=nvptx64\nkernel void k(global int *v) {\n  __asm__(\"mov.u32 %0, 1;\" : \"=r\"(v[0]));\n}";
}
