// Sizes, padding and initialisers.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

typedef struct { char c; int3 v; short s; } Padded;
typedef struct __attribute__((packed)) { char c; uint i; ushort s; } Packed;
typedef struct { char c; int i __attribute__((aligned(32))); } Aligned;
typedef struct { int tag; union { float f; struct { short low, high; }; }; } Tagged;

constant Padded padded[] = {{1, (int3)(2, 3, 4), 5}, [2].s = 6};
constant int grid[2][3] = {1, 2, 3, 4};

kernel void three_lanes_take_four(global ulong *out, global const ulong *in) {
    ROW;
    *out++ = sizeof(int3) * 100 + vec_step(int3);
    *out++ = sizeof(Padded);
    ushort3 second = ((global const ushort3 *)in)[1];
    *out++ = as_ulong((ushort4)(second, 1));
    *out++ = as_ulong((ushort4)(vload3(1, (global const ushort *)in), 1));
    *out++ = as_ulong((ushort4)(as_ushort3(as_ushort4(in[2])), 1));
}

kernel void packing(global ulong *out, global const ulong *in) {
    ROW;
    Packed packed = ((global const Packed *)in)[3];
    *out++ = packed.i + packed.s;
    *out++ = sizeof(Packed) * 1000 + sizeof(Aligned);
    *out++ = ((global const Packed *)in)[5].i;
    Tagged tagged = {1, .low = in[0], .high = 0x3f80};
    *out++ = as_uint(tagged.f);
    ((global Packed *)out)[1] = packed;
}

kernel void tables(global ulong *out, global const ulong *in) {
    ROW;
    constant uchar own[] = {3, 1, 4};
    char copy[8] = "abc";
    Padded row = padded[in[0] % 3];
    *out++ = row.c + row.v.z * 10 + row.s * 100;
    *out++ = grid[in[1] & 1][in[2] % 3];
    *out++ = own[in[4] % 3] + copy[in[5] & 7];
    *out++ = &grid[1][in[6] % 3] - grid[1];
}

kernel void swizzles(global ulong *out, global const ulong *in) {
    ROW;
    uchar8 v = as_uchar8(in[0]);
    v.s73 = v.s37;
    v.hi.even += (uchar)1;
    v.lo.wzyx.x = 9;
    v[in[1] & 7] ^= 0xff;
    *out++ = as_ulong(v);
    *out++ = as_uint((uchar4)(1, v.s22, 4).wzyx);
    ((global uchar8 *)out)->odd = v.lo;
}
