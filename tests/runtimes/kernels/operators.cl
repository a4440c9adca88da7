// Where OpenCL's operators differ from C's.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

kernel void shifts_are_masked(global ulong *out, global const ulong *in) {
    ROW;
    int count = in[0];
    *out++ = (int)in[1] << count;
    *out++ = (int)in[1] >> count;
    *out++ = (uint)in[1] >> in[2];
    *out++ = in[1] << (char)count;
    *out++ = (char)in[1] << count;
    *out++ = 1 << 33;
    *out++ = as_ulong(as_uchar8(in[1]) << as_uchar8(in[2]));
    *out++ = as_ulong(as_short4(in[1]) >> count);
    uchar small = in[3];
    small <<= count & 35;
    *out++ = small;
}

kernel void true_lanes_are_minus_one(global ulong *out, global const ulong *in) {
    ROW;
    char8 a = as_char8(in[0]) & (char)0x83, b = as_char8(in[1]) & (char)0x83;
    float2 f = convert_float2(as_int2(in[2]));
    *out++ = as_ulong(a < b);
    *out++ = as_ulong(as_uchar8(a) < as_uchar8(b));
    *out++ = as_ulong(a && b);
    *out++ = as_ulong(a || b);
    *out++ = as_ulong(!a);
    *out++ = as_ulong(f > 0.0f);
    *out++ = as_ulong(f != (float2)(NAN, f.y));
    *out++ = as_ulong(!(float2)(f.x, -0.0f));
    *out++ = a.s0 < b.s0;
    char8 known = (char8)(0, 1, 2, 3, 0, 1, 2, 3);
    *out++ = as_ulong(known > (char)1);
    *out++ = as_ulong(known && a);
}

kernel void vector_conditions_test_the_top_bit(global ulong *out, global const ulong *in) {
    ROW;
    short4 condition = as_short4(in[0]);
    *out++ = as_ulong(condition ? as_ushort4(in[1]) : as_ushort4(in[2]));
    *out++ = as_ulong(as_int2(in[3]) ? (float2)(1.5f, 2.5f) : 3.5f);
    *out++ = as_ulong(as_int2(in[3]) ? 7 : 9);
    *out++ = as_ulong(in[4] & 1 ? condition : -condition);
    int2 effects = 0;
    (void)((int2)(0) && effects++);
    *out++ = as_ulong(effects);
}

kernel void conversions(global ulong *out, global const ulong *in) {
    ROW;
    float f = (short)in[0] / 8.0f;
    double d = (long)in[1];
    bool truth = in[2] & 256;
    *out++ = (int)f;
    *out++ = as_uint((float)in[1]);
    *out++ = as_ulong(d + f);
    *out++ = as_uint((float)d);
    *out++ = truth + (bool)f + (bool)out;
    *out++ = as_ulong((int2)truth);
    *out++ = as_ulong(convert_short4_sat_rte((float4)(f, -f, 1e9f, 2.5f)));
    *out++ = as_uint(-(f * 0));
    char narrow = in[3] & 31;
    narrow *= 2.5f;
    *out++ = narrow;
    *out++ = as_uint(f++);
    *out++ = as_uint(f);
}

kernel void gnu_forms(global ulong *out, global const ulong *in) {
    ROW;
    ulong calls = 0;
    *out++ = (calls++, in[0] & 1) ?: 7;
    *out++ = ({ __typeof__(calls) twice = 2 * calls; twice + in[1]; });
    *out++ = __builtin_expect(in[2] & 3, 0);
}
