// Two modules that the runtime links. Without PART, the file is both.
// parts: 1 2

typedef struct { ulong low; char tag; } Pair;
extern constant ulong factors[4];
Pair scale(ulong x, char tag);
kernel void fill(global ulong *out, global const ulong *in);

#if PART != 1
constant ulong factors[4] = {3, 5, 7, 11};

Pair scale(ulong x, char tag) {
    return (Pair){x * factors[get_local_id(0)], tag - 1};
}

kernel void fill(global ulong *out, global const ulong *in) {
    out[get_global_id(0) + 8] = in[get_global_id(0)];
}
#endif

#if PART != 2
kernel void linked(global ulong *out, global const ulong *in) {
    Pair pair = scale(in[get_global_id(0)], -5);
    out[get_global_id(0)] = pair.low + pair.tag + factors[1];
    fill(out, in);
}
#endif
