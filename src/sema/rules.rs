//! The checker's errors: declarations (E03), expressions (E04) and statements (E05).

crate::diagnostic::rules! {
    /// A variable, function or label must be declared before it is used. If the host supplies the name as a macro, give
    /// it with `-D`.
    UNKNOWN_NAME = Error "E0301" "unknown-name",
        bad "kernel void k(global int *v) {\n  v[get_globl_id(0)] = 1;\n}",
        good "kernel void k(global int *v) {\n  v[get_global_id(0)] = 1;\n}";

    /// A name that stands for a type must be a built-in type or an earlier typedef. A tag needs its `struct`, `union`
    /// or `enum`.
    UNKNOWN_TYPE = Error "E0302" "unknown-type",
        bad "kernel void k(global int *v) {\n  flaot4 a = 0;\n}",
        good "kernel void k(global int *v) {\n  float4 a = 0;\n}";

    /// A name is defined once in its scope. The built-ins count as defined at program scope.
    REDEFINITION = Error "E0303" "redefinition",
        bad "kernel void k(global int *v) {\n  int a = 1;\n  int a = 2;\n}",
        good "kernel void k(global int *v) {\n  int a = 1;\n  int b = 2;\n}";

    /// All declarations of a function, variable or tag must agree. Functions share a name only if they are
    /// `__attribute__((overloadable))`.
    CONFLICTING_DECLARATION = Error "E0304" "conflicting-declaration",
        bad "int twice(int a);\nfloat twice(float a) { return a + a; }",
        good "float twice(float a);\nfloat twice(float a) { return a + a; }";

    /// The type, function or construct belongs to a version, feature or extension that the options leave off. `clspir
    /// features` lists what is on.
    UNSUPPORTED = Error "E0305" "switched-off",
        bad "kernel void k(global int *v) {\n  v[0] = work_group_reduce_add(v[1]);\n}",
        good "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  v[0] = work_group_reduce_add(v[1]);\n}";

    /// Values of type `half` need the extension `cl_khr_fp16` and its pragma. Without them a `half` can only be pointed
    /// to, and read and written with `vload_half` and `vstore_half`.
    HALF_VALUE = Error "E0306" "half-value",
        bad "kernel void k(global half *h, global float *v) { v[0] = h[0]; }",
        good "kernel void k(global half *h, global float *v) { v[0] = vload_half(0, h); }";

    /// This is an extension of C that other compilers may take, but that OpenCL C does not have and clspir cannot
    /// compile.
    NOT_SUPPORTED = Error "E0307" "not-supported",
        bad "typedef int byte __attribute__((mode(QI)));",
        good "typedef char byte;";

    /// An object is larger than 4 GiB, a type has more than 256 levels, the ranges in initialisers fill more than
    /// 4,194,304 elements, or a statement or expression is nested more than 40,000 levels deep.
    OVER_LIMIT = Error "E0308" "checker-limit",
        bad "constant int table[1L << 40] = {1};",
        good "constant int table[1 << 10] = {1};";

    /// The words of a declaration must name exactly one type.
    INVALID_TYPE = Error "E0310" "invalid-type",
        bad "kernel void k(global int *v) {\n  unsigned float a = 1;\n}",
        good "kernel void k(global int *v) {\n  float a = 1;\n}";

    /// A storage class, qualifier or function specifier stands where it has no meaning. OpenCL C has no `auto` and no
    /// `register`.
    INVALID_SPECIFIER = Error "E0311" "invalid-specifier",
        bad "kernel void k(global int *v) {\n  register int a = v[0];\n}",
        good "kernel void k(global int *v) {\n  int a = v[0];\n}";

    /// Each kind of declaration allows only some address spaces. Parameters and ordinary variables are private. `local`
    /// and `constant` variables stand in the outermost block of a kernel. Variables at program scope are `constant`, or
    /// `global` where the version has that.
    ADDRESS_SPACE = Error "E0312" "address-space",
        bad "kernel void k(global int *v) {\n  if (v[0]) {\n    local int tile[16];\n  }\n}",
        good "kernel void k(global int *v) {\n  local int tile[16];\n  if (v[0]) {\n  }\n}";

    /// An image or a pipe has one of `read_only`, `write_only` and `read_write`, and nothing else has any.
    ACCESS_QUALIFIER = Error "E0313" "access-qualifier",
        bad "kernel void k(read_only global int *v) {}",
        good "kernel void k(global const int *v) {}";

    /// Images and pipes exist only as parameters. They, samplers and blocks cannot be pointed to or be elements or
    /// members. An event is private.
    RESTRICTED_TYPE = Error "E0314" "restricted-type",
        bad "kernel void k(image2d_t images[2]) {}",
        good "kernel void k(image2d_t first, image2d_t second) {}";

    /// An object needs a type whose size is known: not `void`, an array of open length, or a struct that is declared
    /// but not yet defined.
    INCOMPLETE_TYPE = Error "E0315" "incomplete-type",
        bad "struct point;\nkernel void k(void) { struct point p; }",
        good "struct point { int x, y; };\nkernel void k(void) { struct point p; }";

    /// The length of an array cannot be negative, and the size of its element must be a multiple of its alignment.
    INVALID_ARRAY = Error "E0316" "invalid-array",
        bad "kernel void k(global int *v) {\n  int a[2 - 3];\n}",
        good "kernel void k(global int *v) {\n  int a[3 - 2];\n}";

    /// OpenCL C has no bit-fields, and only the last member of a struct may be an array of open length.
    INVALID_MEMBER = Error "E0317" "invalid-member",
        bad "struct flags { uint seen : 1; };",
        good "struct flags { uchar seen; };";

    /// An attribute or unroll hint has the wrong arguments, or stands on the wrong thing.
    INVALID_ATTRIBUTE = Error "E0318" "invalid-attribute",
        bad "__attribute__((reqd_work_group_size(64))) kernel void k(void) {}",
        good "__attribute__((reqd_work_group_size(64, 1, 1))) kernel void k(void) {}";

    /// A function cannot be called `main`, take a variable number of arguments, or return an array, a function, a
    /// block, an image, a pipe or a sampler.
    INVALID_FUNCTION = Error "E0319" "invalid-function",
        bad "int sum(int count, ...);",
        good "int sum(int count, const int *terms);";

    /// `void` stands in a parameter list only alone, to say that there are no parameters.
    INVALID_PARAMETER = Error "E0320" "invalid-parameter",
        bad "int next(void, int a);",
        good "int next(int a);";

    /// A kernel returns `void`, and is not `static`, because the host calls it.
    INVALID_KERNEL = Error "E0321" "invalid-kernel",
        bad "kernel int k(global int *v) { return v[0]; }",
        good "kernel void k(global int *v) { v[1] = v[0]; }";

    /// A kernel takes only what a host can pass. Its pointers point to `global`, `constant` or `local` memory. It takes
    /// no `bool`, `size_t` or `event_t`, not even inside a struct. Pointers inside structs or behind pointers need
    /// OpenCL C 2.0.
    KERNEL_PARAMETER = Error "E0322" "kernel-parameter",
        bad "kernel void k(int *v) {}",
        good "kernel void k(global int *v) {}";

    /// OpenCL C has no pointers to functions, so a function's name can only be called.
    FUNCTION_POINTER = Error "E0323" "function-pointer",
        bad "kernel void k(global int *v) {\n  v[0] = get_work_dim;\n}",
        good "kernel void k(global int *v) {\n  v[0] = get_work_dim();\n}";

    /// Which block a call runs must be known at compile time. So a block variable is initialised where it is declared,
    /// and a block is never a parameter or captured by another.
    INVALID_BLOCK = Error "E0324" "invalid-block",
        bad "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  int (^get)(void);\n}",
        good "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  int (^get)(void) = ^{ return 1; };\n}";

    /// An initialiser must fit its object. A `constant` variable needs one, and a `local` variable cannot have one, as
    /// all work-items share it.
    INVALID_INITIALIZER = Error "E0325" "invalid-initializer",
        bad "kernel void k(global int *v) {\n  local int total = 0;\n}",
        good "kernel void k(global int *v) {\n  local int total;\n  if (get_local_id(0) == 0) total = 0;\n  barrier(CLK_LOCAL_MEM_FENCE);\n\
             }";

    /// Array lengths, cases, enumerators and the initialisers of variables that are not private must be known at
    /// compile time. OpenCL C has no arrays of variable length.
    NOT_CONSTANT = Error "E0326" "not-constant",
        bad "kernel void k(global int *v) {\n  int window[v[0]];\n}",
        good "kernel void k(global int *v) {\n  int window[16];\n}";

    /// The condition of a `_Static_assert` is false.
    STATIC_ASSERTION = Error "E0327" "static-assertion",
        bad "_Static_assert(sizeof(float3) == 12, \"packed\");",
        good "_Static_assert(sizeof(float3) == 16, \"padded\");";

    /// A value that is assigned, passed or returned must convert to the type that is wanted. Scalars convert to each
    /// other and to vectors. Vectors never convert implicitly.
    TYPE_MISMATCH = Error "E0401" "type-mismatch",
        bad "float4 widen(int4 a) { return a; }",
        good "float4 widen(int4 a) { return convert_float4(a); }";

    /// A pointer cannot move to another address space, not even by a cast. The exception is the generic space, which
    /// takes in `global`, `local` and `private`.
    POINTER_SPACE = Error "E0402" "pointer-space",
        bad "kernel void k(global int *v) {\n  int *first = v;\n}",
        good "kernel void k(global int *v) {\n  global int *first = v;\n}";

    /// A pointer converts to a pointer to an incompatible type only by a cast. Drivers warn about this and build it.
    /// clang 22 makes it an error, as `-Werror=incompatible-pointer-types` does here.
    INCOMPATIBLE_POINTERS = Warning "E0403" "incompatible-pointer-types",
        bad "kernel void k(global int *v) {\n  global float *f = v;\n}",
        good "kernel void k(global int *v) {\n  global float *f = (global float *)v;\n}";

    /// Pointers and integers convert to each other only by a cast.
    INT_CONVERSION = Strict "E0404" "int-conversion",
        bad "kernel void k(global int *v) {\n  int first = v;\n}",
        good "kernel void k(global int *v) {\n  int first = *v;\n}";

    /// A cast converts scalars and pointers, and fills a vector from a scalar. Between vectors, `convert_TYPE` converts
    /// the values and `as_TYPE` keeps the bits, which needs equal sizes.
    INVALID_CAST = Error "E0405" "invalid-cast",
        bad "float4 widen(int4 a) { return (float4)a; }",
        good "float4 widen(int4 a) { return convert_float4(a); }";

    /// The operator does not take these types. Two vectors must have the same type, and a scalar next to a vector may
    /// not outrank its lanes: `0.5` is a `double`, and `1` an `int`.
    INVALID_OPERAND = Error "E0406" "invalid-operand",
        bad "float4 halve(float4 a) { return a * 0.5; }",
        good "float4 halve(float4 a) { return a * 0.5f; }";

    /// `if` and loops test a number or a pointer, and `switch` an integer. `?:` tests an integer, a pointer, or an
    /// integer vector whose lanes match those of the arms in number and size.
    INVALID_CONDITION = Error "E0407" "invalid-condition",
        bad "int test(float4 a) { if (a > 0) return 1; return 0; }",
        good "int test(float4 a) { if (all(a > 0)) return 1; return 0; }";

    /// Only an object can be changed, and only if it is not `const`, not in `constant` memory, not an array, and not a
    /// swizzle that names a lane twice.
    NOT_ASSIGNABLE = Error "E0408" "not-assignable",
        bad "kernel void k(constant int *v) { v[0] = 1; }",
        good "kernel void k(global int *v) { v[0] = 1; }";

    /// `&` takes an object. The lanes of a vector are not objects.
    NO_ADDRESS = Error "E0409" "no-address",
        bad "void clear(float4 *a) { float *x = &a->x; *x = 0; }",
        good "void clear(float4 *a) { a->x = 0; }";

    /// `[]` takes an array or a pointer, and an integer.
    INVALID_INDEX = Error "E0410" "invalid-index",
        bad "kernel void k(global int *v) {\n  v[1.5f] = 0;\n}",
        good "kernel void k(global int *v) {\n  v[1] = 0;\n}";

    /// `.` takes a struct, a union or a vector, and `->` a pointer to one. The member must exist.
    UNKNOWN_MEMBER = Error "E0411" "unknown-member",
        bad "struct size { int width; };\nint get(struct size s) { return s.widht; }",
        good "struct size { int width; };\nint get(struct size s) { return s.width; }";

    /// A swizzle names 1, 2, 3, 4, 8 or 16 lanes that the vector has, in one notation: `xyzw`, `rgba`, or `s` and
    /// hexadecimal digits. `lo`, `hi`, `even` and `odd` name half of the lanes.
    INVALID_SWIZZLE = Error "E0412" "invalid-swizzle",
        bad "float last(float2 a) { return a.z; }",
        good "float last(float2 a) { return a.y; }";

    /// A vector literal gives every lane, or one scalar for all of them.
    LANE_COUNT = Error "E0413" "lane-count",
        bad "float4 point(float x, float y) { return (float4)(x, y, 1); }",
        good "float4 point(float x, float y) { return (float4)(x, y, 0, 1); }";

    /// Only a function or a block can be called. A variable hides a built-in of the same name.
    NOT_CALLABLE = Error "E0414" "not-callable",
        bad "kernel void k(global int *v) {\n  int min = v[0];\n  v[1] = min(v[2], 0);\n}",
        good "kernel void k(global int *v) {\n  int least = v[0];\n  v[1] = min(v[2], 0);\n}";

    /// A call gives one argument for each parameter.
    ARGUMENT_COUNT = Error "E0415" "argument-count",
        bad "int add(int a, int b);\nint next(int a) { return add(a); }",
        good "int add(int a, int b);\nint next(int a) { return add(a, 1); }";

    /// No overload of the function takes these arguments. Vectors are never converted to fit, and pointers keep their
    /// address space.
    NO_OVERLOAD = Error "E0416" "no-overload",
        bad "float size(float a) { return abs(a); }",
        good "float size(float a) { return fabs(a); }";

    /// The arguments would have to be converted, and no overload needs less of that than all the others. Give them the
    /// types of one overload.
    AMBIGUOUS_CALL = Error "E0417" "ambiguous-call",
        bad "kernel void k(global int *v) {\n  v[0] = max(get_global_id(0), 1);\n}",
        good "kernel void k(global int *v) {\n  v[0] = max(get_global_id(0), (size_t)1);\n}";

    /// Only an atomic variable in the `global` space can have an initialiser. Others get their first value from
    /// `atomic_init`.
    ATOMIC_ACCESS = Error "E0418" "atomic-initializer",
        bad "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  atomic_int count = 0;\n}",
        good "// options: -cl-std=CL2.0\nkernel void k(global int *v) {\n  local atomic_int count;\n  if (get_local_id(0) == 0) atomic_init(&count, 0);\n\
             }";

    /// `a < b < c` does not test a range: it compares the 0 or 1 of `a < b` with `c`.
    CHAINED_COMPARISON = Strict "E0419" "parentheses",
        bad "int inside(int a) { return 0 < a < 9; }",
        good "int inside(int a) { return 0 < a && a < 9; }";

    /// `return` has a value if, and only if, the function returns one.
    RETURN_MISMATCH = Strict "E0501" "return-mismatch",
        bad "kernel void k(global int *v) {\n  return 0;\n}",
        good "kernel void k(global int *v) {\n  return;\n}";

    /// `break` stands in a loop or a `switch`, `continue` in a loop, and `case` and `default` in a `switch`. Nothing
    /// jumps into a statement expression.
    MISPLACED_JUMP = Error "E0502" "misplaced-jump",
        bad "kernel void k(global int *v) {\n  if (v[0]) break;\n}",
        good "kernel void k(global int *v) {\n  if (v[0]) return;\n}";

    /// A `switch` has one case for each value, and one `default` at most.
    INVALID_CASE = Error "E0503" "duplicate-case",
        bad "kernel void k(global int *v) {\n  switch (v[0]) {\n  case 1: break;\n  case 1: break;\n  }\n}",
        good "kernel void k(global int *v) {\n  switch (v[0]) {\n  case 1: break;\n  case 2: break;\n  }\n}";

    /// In inline assembly the constraints of outputs, and only those, start with `=` or `+`.
    INVALID_ASM = Error "E0504" "invalid-asm",
        bad "kernel void k(global int *v) {\n  __asm__(\"mov.u32 %0, 1;\" : \"r\"(v[0]));\n}",
        good "// options: --target=nvptx64\nkernel void k(global int *v) {\n  __asm__(\"mov.u32 %0, 1;\" : \"=r\"(v[0]));\n}";
}
