// C11 atomics, with orders and scopes that are constant and that are not.

static void add(volatile atomic_uint *object, uint value, memory_order order, memory_scope scope) {
    atomic_fetch_add_explicit(object, value, order, scope);
}

kernel void updates(global ulong *out, global const ulong *in) {
    uint mine = in[get_global_id(0)];
    atomic_fetch_add((global atomic_uint *)out, mine);
    atomic_fetch_sub_explicit((global atomic_uint *)(out + 1), mine, memory_order_relaxed);
    atomic_fetch_min_explicit((global atomic_int *)(out + 2), mine, memory_order_acq_rel, memory_scope_device);
    atomic_fetch_max((global atomic_uint *)(out + 3), mine);
    atomic_fetch_xor((global atomic_uint *)(out + 4), mine);
    add((global atomic_uint *)(out + 5), mine, memory_order_release, memory_scope_device);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
}

kernel void exchanges(global ulong *out, global const ulong *in) {
    global atomic_float *sum = (global atomic_float *)out;
    float seen = atomic_load(sum);
    while (!atomic_compare_exchange_weak(sum, &seen, seen + get_global_id(0))) {}

    global ulong *row = out + 8 + 4 * get_global_id(0);
    global atomic_int *own = (global atomic_int *)row;
    int expected = 5;
    atomic_init(own, 7);
    row[1] = atomic_compare_exchange_strong(own, &expected, 9) + 2 * expected;
    row[2] = atomic_compare_exchange_strong(own, &expected, 9) + 2 * expected;
    row[3] = atomic_exchange(own, 3);
}

kernel void flags(global ulong *out, global const ulong *in) {
    global atomic_flag *flag = (global atomic_flag *)(out + 4 * get_global_id(0));
    int first = atomic_flag_test_and_set(flag), second = atomic_flag_test_and_set(flag);
    atomic_flag_clear(flag);
    out[4 * get_global_id(0) + 1] = 8 + first + 2 * second + 4 * atomic_flag_test_and_set(flag);
}
