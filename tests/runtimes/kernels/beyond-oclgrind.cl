// What Oclgrind gets wrong from source too: addresses within initialisers, and some scalars beside vectors.
// not on: oclgrind
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

constant int grid[2][3] = {1, 2, 3, 4};
constant char greeting[] = "hello";
constant char *constant words[] = {"one", "three", greeting + 1};
constant int *constant corner = &grid[1][0];

kernel void addresses(global ulong *out, global const ulong *in) {
    ROW;
    *out++ = *corner;
    *out++ = words[in[0] % 3][2];
}

kernel void scalars_beside_vectors(global ulong *out, global const ulong *in) {
    ROW;
    *out++ = as_ulong(clamp(as_short4(in[0]), (short)-100, (short)9000));
    *out++ = as_ulong(max(as_ushort4(in[0]), (ushort)40000));
    *out++ = as_ulong(ldexp(convert_float2(as_int2(in[1])), 3));
}
