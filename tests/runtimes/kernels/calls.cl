// Overloads, built-ins that take pointers, and printf.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(global const ulong *x) { return 3; }
__attribute__((overloadable)) int kind(uint2 x) { return 4; }

short narrow(char c, uchar u, bool b) { return c * u + b; }

kernel void overloads(global ulong *out, global const ulong *in) {
    ROW;
    *out++ = kind((char)1) + kind(1.0f) * 10 + kind(in) * 100 + kind((uint2)(1)) * 1000;
    *out++ = narrow(in[0], in[1], in[2] & 512);
    *out++ = as_ulong(max(as_int2(in[3]), (int2)(-1000, 1 << 30)));
    *out++ = as_ulong(shuffle(as_ushort4(in[4]), as_ushort4(in[5]) & (ushort)3));
}

kernel void pointers(global ulong *out, global const ulong *in) {
    ROW;
    float whole, x = (short)in[0] / 16.0f;
    int2 exponents;
    ushort bits;
    *out++ = as_uint(modf(x, &whole));
    *out++ = as_uint(whole);
    *out++ = as_ulong(frexp((float2)(x, 48), &exponents));
    *out++ = as_ulong(exponents);
    vstore_half_rtz(x, 0, (half *)&bits);
    *out++ = as_uint(vload_half(0, (const half *)&bits));
}

kernel void printf_promotes(global ulong *out, global const ulong *in) {
    if (get_global_id(0) == 0) {
        printf("%d %u %d %lx %s\n", (char)in[0], (uchar)in[1], (short)in[2], in[3], "text");
        printf("%.2f %.3f %v4hld %.1v2hlf\n", 1.5f, 2.25, (int4)(1, -2, 3, -4), (float2)(0.5f, 8));
    }
}

__attribute__((noinline)) static ulong row_out_of_line(void) {
    return get_global_id(0) * 64;
}

kernel void ids_in_a_noinline_function(global ulong *out, global const ulong *in) {
    out[row_out_of_line()] = in[row_out_of_line()];
}
