// What the writers treat apart, and no runtime test has.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant half halves[] = {1.0h, -0.0h, INFINITY};
constant float floats[] = {0.1f, 1e-40f, 1e30f, __builtin_nanf(""), -INFINITY};
constant double doubles[] = {0.1, 1e-320, 1e300};
constant long longs[] = {LONG_MIN, -1, LONG_MAX};
constant char quoted[] = "\"\\\n\xff";
constant char *constant names[] = {"a", quoted + 1, 0};
extern constant int elsewhere[];

struct Outer;
struct Inner { global struct Outer *owners[2]; global struct Inner **peers; };
struct Outer { struct Inner inner; global struct Unknown *handle; };
struct __attribute__((packed)) Packed { char tag; int value; };
struct Empty {};

global struct Inner *inner_of(global struct Inner *inner) { return &inner->owners[1]->inner; }
int unpack(struct Packed packed, struct Empty empty) { return packed.value + elsewhere[packed.tag]; }

kernel void fills(global char *bytes, int count) {
    int zeros[40] = {0};
    __builtin_memset(bytes, count, count);
    while (count--) __builtin_memset(zeros, 1, 8);
    *bytes = zeros[*bytes];
}

kernel void shared_cases(global long *p) {
    long result = 1;
    switch (*p) {
    case -1: case 1L << 40: result = 2;
    case 3: case 4: *p = result;
    }
#pragma unroll 4
    for (int i = 0; i < *p; i++) p[i] += result;
}

kernel void choice_of_events(local int *to, global int *from) {
    event_t a = async_work_group_copy(to, from, 1, 0), b = async_work_group_strided_copy(to, from, 2, 2, 0);
    event_t chosen = *from ? a : b;
    wait_group_events(1, &chosen);
}

int with_variable_operands(int x, uint size, cl_mem_fence_flags flags) {
    for (int i = 0; i < x; i++) x = sub_group_clustered_reduce_add(x, size);
    barrier(flags);
    return sub_group_non_uniform_broadcast((int2)x, size).y;
}

kernel void prints(global float4 *p) {
    printf("%s %v4hlf %f\n", "text", *p, p->x);
}

int is_null(clk_event_t event, queue_t queue) {
    return event == CLK_NULL_EVENT || queue == CLK_NULL_QUEUE || is_valid_reserve_id(CLK_NULL_RESERVE_ID);
}
