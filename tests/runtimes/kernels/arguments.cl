// Each kind of kernel argument.
// arguments: 1-byte 32-bytes 16-bytes constant
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

typedef struct { char c; short s[3]; ulong l; int4 v; } Settings;

static Settings changed(Settings settings) {
    settings.s[1] += settings.c;
    return settings;
}

kernel void by_value(global ulong *out, global const ulong *in, char c, Settings settings, uint3 v, constant uint *k) {
    ROW;
    settings.l += get_global_id(0);
    *out++ = c;
    *out++ = settings.l;
    *out++ = changed(settings).s[1];
    *out++ = settings.s[in[0] % 3];
    *out++ = settings.v.w;
    *out++ = v.x ^ v.z;
    *out++ = k[in[1] & 15];
}

kernel void calls_a_kernel(global ulong *out, global const ulong *in, char c, Settings settings, uint3 v, constant uint *k) {
    by_value(out, in, c + 1, settings, v.zyx, k + 1);
    out[get_global_id(0) * 64 + 20] = settings.l;
}
