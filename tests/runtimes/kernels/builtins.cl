// Built-ins whose form differs between targets. All results are exact.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

kernel void conversions(global ulong *out, global const ulong *in) {
    ROW;
    int4 wide = as_int4(vload2(0, in)) >> (int4)(0, 16, 23, 26);
    float4 real = convert_float4(wide) / 8;
    out[0] = as_uint(convert_char4_sat(wide));
    out[1] = as_uint(convert_uchar4_sat(wide));
    out[2] = as_ulong(convert_short4_sat(as_uint4(wide)));
    out[3] = as_ulong(convert_ushort4_sat_rtp(real));
    out[4] = as_ulong(convert_short4_sat_rte(real));
    out[5] = convert_long_rtn(real.y);
    out[6] = as_uint(convert_float_rtz(wide.x));
    out[7] = as_uint(convert_float_rtp((uint)wide.x));
    out[8] = convert_ulong_sat(wide.x);
    out[9] = convert_ulong(wide.x);
    out[10] = convert_int_sat((uint)wide.x);
    vstore_half4_rtz(real, 11, (global half *)out);
    out[12] = as_uint(vload_half(45, (global half *)out));
}

kernel void relations(global ulong *out, global const ulong *in) {
    ROW;
    float2 a = as_float2(in[0]), b = (float2)(NAN, 1);
    out[0] = as_ulong(isless(a, b));
    out[1] = as_ulong(isnotequal(a, b));
    out[2] = as_ulong(islessgreater(a, b));
    out[3] = as_ulong(signbit(a));
    out[4] = isnan(b.x) + 2 * isordered(a.x, b.y) + 4 * isgreater(a.x, a.y);
    out[5] = any(as_char8(in[1])) + 2 * all(as_int2(in[1])) + 4 * any((int)in[1]);
    out[6] = as_ulong(select(as_int2(in[2]), as_int2(in[3]), as_int2(in[4])));
}

kernel void scalars_beside_vectors(global ulong *out, global const ulong *in) {
    ROW;
    short4 lanes = as_short4(in[0]);
    float2 real = convert_float2(lanes.xy);
    out[0] = as_ulong(clamp(real, -100.0f, 9000.0f));
    out[1] = as_ulong(fmax(real, 0.0f));
    out[2] = as_ulong(fmin(real, 3.0f));
    out[3] = as_ulong(step(0.0f, real));
    out[4] = as_ulong(ldexp(real, (int2)(3, -1)));
    out[5] = as_ulong(shuffle(lanes, as_ushort4(in[1])));
    out[6] = upsample((int)lanes.x, (uint)in[2]);
}

kernel void dimensions(global ulong *out, global const ulong *in) {
    ROW;
    for (uint axis = 0; axis < get_work_dim() + 2; axis++) {
        out[4 * axis] = get_global_id(axis) + 16 * get_local_id(axis) + 256 * get_group_id(axis);
        out[4 * axis + 1] = get_global_size(axis) + 16 * get_local_size(axis) + 256 * get_num_groups(axis);
    }
}
