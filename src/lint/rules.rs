//! The lints: work-groups (L01), likely mistakes (L02), portability (L03), and those that are off by default (L04).

crate::diagnostic::rules! {
    /// A barrier, an asynchronous copy or a `work_group_` function must be reached by every work-item of the group or
    /// by none, and as often by each. The same holds for `sub_group_` functions within a sub-group. Otherwise the
    /// kernel hangs on some devices, and gives wrong results on others.
    ///
    /// This call is under a condition, in a loop or after a jump that depends on the work-item. Keep all work-items
    /// together up to the call, and put only the work around it under the condition.
    BARRIER_DIVERGENCE = Warning "L0101" "barrier-divergence",
        bad "kernel void k(global int *v, uint n) {\n  if (get_global_id(0) >= n) return;\n  v[get_global_id(0)]++;\n  \
             barrier(CLK_GLOBAL_MEM_FENCE);\n}",
        good "kernel void k(global int *v, uint n) {\n  if (get_global_id(0) < n) v[get_global_id(0)]++;\n  \
              barrier(CLK_GLOBAL_MEM_FENCE);\n}";

    /// One work-item writes local memory that another reads or writes, with no barrier between the two. Which comes
    /// first is up to the device. In a loop, a second barrier must keep the next iteration's writes from this iteration's
    /// reads.
    ///
    /// The warning names two such work-items, and the launch that it assumes. If the kernel never runs that way, state
    /// how it does with `reqd_work_group_size`, or under `[kernels.NAME]` in `clspir.toml`.
    LOCAL_RACE = Warning "L0102" "local-race",
        bad "kernel void k(global int *v, local int *t) {\n  size_t l = get_local_id(0);\n  t[l] = v[l];\n  \
             v[l] = t[l ^ 1];\n}",
        good "kernel void k(global int *v, local int *t) {\n  size_t l = get_local_id(0);\n  t[l] = v[l];\n  \
              barrier(CLK_LOCAL_MEM_FENCE);\n  v[l] = t[l ^ 1];\n}";

    /// A barrier orders only the memory that its flags name. Without `CLK_LOCAL_MEM_FENCE`, a work-item may miss what
    /// another wrote to local memory before the barrier. The same holds for `CLK_GLOBAL_MEM_FENCE` and global memory.
    WRONG_FENCE = Warning "L0103" "wrong-fence",
        bad "kernel void k(global int *v, local int *t) {\n  size_t l = get_local_id(0);\n  t[l] = v[l];\n  \
             barrier(CLK_GLOBAL_MEM_FENCE);\n  v[l] = t[l ^ 1];\n}",
        good "kernel void k(global int *v, local int *t) {\n  size_t l = get_local_id(0);\n  t[l] = v[l];\n  \
              barrier(CLK_LOCAL_MEM_FENCE);\n  v[l] = t[l ^ 1];\n}";

    /// An asynchronous copy is complete only after `wait_group_events` on its event; a barrier does not end it. Until
    /// then its destination holds no sure value, its source must not change, and the kernel must not return.
    COPY_NOT_AWAITED = Warning "L0104" "copy-not-awaited",
        bad "kernel void k(global int *v, local int *t) {\n  async_work_group_copy(t, v, 64, 0);\n}",
        good "kernel void k(global int *v, local int *t) {\n  event_t e = async_work_group_copy(t, v, 64, 0);\n  \
              wait_group_events(1, &e);\n}";

    /// A kernel divides its work-items into warps of 32, and those of one warp share local memory with no barrier. That
    /// is a race, which works only on a device that runs them in lock step. OpenCL promises no such thing.
    ///
    /// As such code is written on purpose, it gets this warning and not `local-race`.
    LOCK_STEP = All "L0105" "lock-step",
        bad "kernel void k(local int *t) {\n  size_t l = get_local_id(0);\n  if (l % 32 > 0) t[l] += t[l - 1];\n}",
        good "kernel void k(local int *t) {\n  size_t l = get_local_id(0);\n  t[l] = 1;\n  barrier(CLK_LOCAL_MEM_FENCE);\n  \
              int x = l % 32 > 0 ? t[l - 1] : 0;\n  \
              barrier(CLK_LOCAL_MEM_FENCE);\n  t[l] += x;\n}";

    /// Two work-items access one element of global memory, one of them writes it, and nothing orders the two. No
    /// barrier can order work-items of different work-groups.
    ///
    /// Count and sum with atomic operations, index results by the global id, and do not change in place what other
    /// work-items read.
    GLOBAL_RACE = Warning "L0106" "global-race",
        bad "kernel void k(global int *v, global int *total) { *total += v[get_global_id(0)]; }",
        good "kernel void k(global int *v, global int *total) { atomic_add(total, v[get_global_id(0)]); }";

    /// Local memory starts with no value in each work-group, and this reads an element that no work-item has written.
    UNINITIALIZED_LOCAL = Warning "L0107" "uninitialized-local",
        bad "kernel void k(global int *v, local int *t) {\n  size_t l = get_local_id(0);\n  t[l] += v[l];\n}",
        good "kernel void k(global int *v, local int *t) {\n  size_t l = get_local_id(0);\n  t[l] = v[l];\n}";

    /// No race on local memory was found in this kernel, but there is no proof that it has none. The note says why.
    ///
    /// With this warning on, a kernel without warnings is proved free of such races at its stated work-group size.
    /// [lints.md](lints.md#proofs) lists what a proof assumes.
    UNDECIDED_RACE = Optional "L0108" "undecided-race",
        bad "kernel void k(local int *t) { t[get_local_id(0)] = 0; }",
        good "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(local int *t) { t[get_local_id(0)] = 0; }";

    /// The lints on barriers, races, bounds and uninitialized reads analyze a function with its helpers inlined. They
    /// leave out one that then has more than 200,000 operations or control flow that nests too deeply, and those
    /// that come after the budget of their program is spent. Local memory is not searched for races in a stated
    /// work-group of more than 2,048 work-items.
    ANALYSIS_LIMIT = Warning "L0109" "analysis-limit",
        bad "#define CALLS(f, g) static void f() { g(); g(); g(); g(); g(); g(); g(); g(); }\n\
             static void a() { barrier(CLK_LOCAL_MEM_FENCE); }\n\
             CALLS(b, a) CALLS(c, b) CALLS(d, c) CALLS(e, d) CALLS(f, e) CALLS(g, f)\n\
             kernel void k(global int *v) { g(); v[get_global_id(0)] = 0; }",
        good "kernel void k(global int *v) { barrier(CLK_LOCAL_MEM_FENCE); v[get_global_id(0)] = 0; }";

    /// A vector literal starts with its type. Without it, the parentheses hold a comma expression, whose last value
    /// goes to every component.
    COMMA_FOR_VECTOR = Warning "L0201" "comma-for-vector",
        bad "int2 at(int x, int y) { return (x, y); }",
        good "int2 at(int x, int y) { return (int2)(x, y); }";

    /// OpenCL C takes a shift count modulo the width of the left operand. So a 32-bit value shifted by 32 is unchanged,
    /// whatever type the result is stored in.
    SHIFT_COUNT = Warning "L0202" "shift-count-overflow",
        bad "ulong join(uint high, uint low) { return high << 32 | low; }",
        good "ulong join(uint high, uint low) { return (ulong)high << 32 | low; }";

    /// A comparison of scalars gives 1 for true, but one of vectors gives -1 in each true component. So do `!`, `&&`, `||`
    /// and functions such as `isnan`.
    VECTOR_TRUE = Warning "L0203" "vector-true",
        bad "int first(float4 v) { return (v > 0.0f).x == 1; }",
        good "int first(float4 v) { return (v > 0.0f).x != 0; }";

    /// A `printf` format is malformed, or does not fit its arguments, so what is printed is undefined.
    ///
    /// A vector takes `v`, its component count, and the length of its element: `hh` for 8 bits, `h` for 16, `hl` for 32 and
    /// `l` for 64. A `long` takes `l`. `z` and `t` require OpenCL C 3.1. There is no `ll` or `%n`, and
    /// `%s` prints only string literals.
    FORMAT = Warning "L0204" "format",
        bad "void show(float4 v) { printf(\"%f\\n\", v); }",
        good "void show(float4 v) { printf(\"%v4hlf\\n\", v); }";

    /// An index is outside its array or vector: it is a constant, or a loop, a guard or the work-group size lets it
    /// get there. Code that a constant condition rules out is not counted.
    ARRAY_BOUNDS = Warning "L0205" "array-bounds",
        bad "int last(int x) { int a[2] = {x, x}; return a[2]; }",
        good "int last(int x) { int a[2] = {x, x}; return a[1]; }";

    /// The dimensions of a range are 0, 1 and 2. In any other, each id is 0 and each size is 1.
    DIMENSION_RANGE = Warning "L0206" "dimension-out-of-range",
        bad "size_t depth(void) { return get_global_id(3); }",
        good "size_t depth(void) { return get_global_id(2); }";

    /// A private variable is read before anything can have set it. Its value is undefined, and an optimiser may drop
    /// the code that uses it.
    UNINITIALIZED = Warning "L0207" "uninitialized",
        bad "int sum(global int *v) {\n  int total;\n  for (int i = 0; i < 4; i++) total += v[i];\n  return total;\n}",
        good "int sum(global int *v) {\n  int total = 0;\n  for (int i = 0; i < 4; i++) total += v[i];\n  \
              return total;\n}";

    /// An `if` sets a variable on only some of its paths, and the variable is then read on all of them.
    SOMETIMES_UNINITIALIZED = All "L0210" "sometimes-uninitialized",
        bad "// options: -Wall\nint sign_of(int a) {\n  int sign;\n  if (a < 0) sign = -1;\n  return sign;\n}",
        good "// options: -Wall\nint sign_of(int a) {\n  int sign = 1;\n  if (a < 0) sign = -1;\n  return sign;\n}";

    /// A function returns a pointer to one of its own variables, which ends when the function returns.
    RETURN_STACK_ADDRESS = Warning "L0208" "return-stack-address",
        bad "int *one(void) { int x = 1; return &x; }",
        good "int one(void) { int x = 1; return x; }";

    /// A pointer to a private variable is stored where it outlives the variable, or where other work-items can read
    /// it. To them it means nothing.
    PRIVATE_POINTER_ESCAPE = Warning "L0209" "private-pointer-escape",
        bad "void get(int **out) { int x = 1; *out = &x; }",
        good "void get(int *out) { int x = 1; *out = x; }";

    /// A sampler's modes contradict each other, or do not suit the read, so the values read are undefined. The repeating
    /// addressing modes require normalized coordinates. `read_imagei` and `read_imageui` require `CLK_FILTER_NEAREST`.
    /// Integer coordinates require that too, and `CLK_NORMALIZED_COORDS_FALSE`. See OpenCL C 6.15.15.1 and 6.15.15.2.
    INVALID_SAMPLER = Warning "L0211" "invalid-sampler",
        bad "uint4 get(image2d_t image, float2 at) { return read_imageui(image, CLK_FILTER_LINEAR, at); }",
        good "uint4 get(image2d_t image, float2 at) { return read_imageui(image, CLK_FILTER_NEAREST, at); }";

    /// `any` and `all` test the most significant bit. A true scalar comparison is 1, so they give 0 for it whatever its
    /// result. See OpenCL C 6.15.6.
    SCALAR_ANY_ALL = Warning "L0212" "scalar-any-all",
        bad "int is_negative(float x) { return any(x < 0); }",
        good "int is_negative(float x) { return x < 0; }";

    /// On vectors, `select` and `?:` test the most significant bit of each component of the mask. A mask made of ones,
    /// of scalar comparisons or of low bits is therefore false in every component. See OpenCL C 6.5.9 and 6.15.6.
    SELECT_MASK = Warning "L0213" "select-mask",
        bad "float4 odd(float4 a, float4 b, int4 n) { return select(a, b, n & 1); }",
        good "float4 odd(float4 a, float4 b, int4 n) { return select(a, b, (n & 1) != 0); }";

    /// The result of `clamp` is undefined if its lower bound is greater than its upper bound, and that of `smoothstep`
    /// unless its first edge is less than its second. See OpenCL C 6.15.3 and 6.15.4.
    CROSSED_BOUNDS = Warning "L0214" "crossed-bounds",
        bad "float saturate(float x) { return clamp(x, 1.0f, 0.0f); }",
        good "float saturate(float x) { return clamp(x, 0.0f, 1.0f); }";

    /// A constant factor of `mul24` or `mad24` does not fit in 24 bits. Some devices use only its low 24 bits and others
    /// all 32, so the result is implementation-defined. See OpenCL C 6.15.3.
    MUL24_RANGE = Warning "L0215" "mul24-range",
        bad "uint next(uint seed) { return mad24(seed, 1103515245u, 12345u); }",
        good "uint next(uint seed) { return seed * 1103515245u + 12345u; }";

    /// An unsigned subtraction wraps around instead of becoming negative, so `abs` does not change its result.
    /// `abs_diff` gives the distance between two integers.
    ABS_OF_UNSIGNED = All "L0216" "absolute-value",
        bad "uint gap(uint a, uint b) { return abs(a - b); }",
        good "uint gap(uint a, uint b) { return abs_diff(a, b); }";

    /// An unsigned value is never less than zero, so a test for that is always false, and a loop that runs while it is
    /// at least zero never ends. The work-item functions return `size_t`, which is unsigned.
    UNSIGNED_ZERO_COMPARE = All "L0217" "tautological-unsigned-zero-compare",
        bad "int is_first(void) { return get_global_id(0) - 1 < 0; }",
        good "int is_first(void) { return get_global_id(0) < 1; }";

    /// A pointer to a vector must be aligned to the size of the vector. This one is an offset into an array of scalars
    /// that is not a multiple of that size, so an access may fault or use another address. `vloadn` and `vstoren` need
    /// only the alignment of an element. See OpenCL C 6.3.5 and 6.4.5.
    MISALIGNED_VECTOR_CAST = All "L0218" "misaligned-vector-cast",
        bad "float4 window(global float *v) { return *(global float4 *)(v + get_global_id(0)); }",
        good "float4 window(global float *v) { return vload4(0, v + get_global_id(0)); }";

    /// OpenCL C has no recursion, as many devices have no call stack. Some compilers refuse it, some crash, and some
    /// take it only when they can turn it into a loop. A function may enqueue itself with `enqueue_kernel`.
    RECURSION = Warning "L0301" "recursion",
        bad "uint gcd(uint a, uint b) { return b ? gcd(b, a % b) : a; }",
        good "uint gcd(uint a, uint b) {\n  while (b) { uint rest = a % b; a = b; b = rest; }\n  return a;\n}";

    /// As in C99, a function that is `inline` and neither `static` nor `extern` has no definition to link with. The
    /// program builds only if the compiler inlines every call, which it need not do, and under `-cl-opt-disable`
    /// does not.
    INLINE_WITHOUT_DEFINITION = Warning "L0302" "inline-without-definition",
        bad "inline int twice(int x) { return 2 * x; }\nkernel void k(global int *v) { *v = twice(*v); }",
        good "static inline int twice(int x) { return 2 * x; }\nkernel void k(global int *v) { *v = twice(*v); }";

    /// The components of a vector are named with selectors such as `.y` and `.s1`. Compilers built on clang also take `[]`,
    /// and others do not.
    VECTOR_SUBSCRIPT = Warning "L0303" "vector-subscript",
        bad "int second(int4 v) { return v[1]; }",
        good "int second(int4 v) { return v.s1; }";

    /// A `goto` or a `case` leads into a loop from outside, so the loop has two entries. The specification lets a device
    /// refuse such control flow.
    IRREDUCIBLE_FLOW = Warning "L0304" "irreducible-control-flow",
        bad "void f(global int *v, int n) {\n  if (n & 1) goto odd;\n  while (n > 0) {\n    v[n--] = 0;\n  \
             odd:\n    v[n--] = 1;\n  }\n}",
        good "void f(global int *v, int n) {\n  for (; n > 0; n--) v[n] = n & 1;\n}";

    /// Every work-item of a group stores to one global address. If the values differ, any may win; if not, all stores
    /// but one are wasted. This is off by default, as a kernel may be meant for a single work-item.
    SAME_ADDRESS_WRITE = Optional "L0401" "same-address-write",
        bad "kernel void k(global int *total, global int *v) { *total += v[get_global_id(0)]; }",
        good "kernel void k(global int *total, global int *v) { atomic_add(total, v[get_global_id(0)]); }";

    /// A literal with no suffix is a `double`, so the `float` beside it is widened and the operation is done in double
    /// precision. Most GPUs are many times slower at that. This is off by default, as the precision may be wanted.
    DOUBLE_PROMOTION = Optional "L0402" "double-promotion",
        bad "float tenth(float x) { return x * 0.1; }",
        good "float tenth(float x) { return x * 0.1f; }";
}
