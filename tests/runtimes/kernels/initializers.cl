// Initialisers of every shape, in constant and in private memory.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

typedef union { uchar bytes[12]; ulong wide; float3 lanes; } Either;
typedef struct { char tag; Either either; bool flag; short tail[3]; } Tagged;
typedef struct __attribute__((packed)) { char c; long l; ushort2 v; } Packed;
typedef struct { int a, b; } Pair;

constant int sparse[5000] = { 1, 2, [40] = 3, [4000] = 4, 5 };
constant Tagged tagged[40] = { { 1, { .wide = 2 }, true, { 3 } }, [2] = { 4, { { 5, 6 } } }, [39].tail[2] = 7 };
constant Packed packed[2] = { { 1, -2, (ushort2)(3, 4) }, { .v = 5 } };
constant char text[80] = "text";

ulong digest(const Tagged *t) { return t->tag + t->either.wide * 3 + t->flag * 5 + t->tail[0] * 7 + t->tail[2] * 11; }
Pair swapped(Pair p) { return p = (Pair){ p.b, p.a }; }

kernel void in_constant_memory(global ulong *out, global const ulong *in) {
    ROW;
    for (int i = 0; i < 5000; i++) out[0] += sparse[i] * (i + 1);
    for (int i = 0; i < 40; i++) {
        Tagged copy = tagged[i];
        out[1] += digest(&copy) * (i + 1);
    }
    for (int i = 0; i < 2; i++) out[2 + i] = packed[i].c + packed[i].l * 3 + packed[i].v.y * 5;
    for (int i = 0; i < 80; i++) out[4] = out[4] * 3 + text[i];
}

kernel void in_private_memory(global ulong *out, global const ulong *in) {
    ROW;
    for (int round = 0; round < 2; round++) {
        int table[10] = { 9, 8, 7, 6, 5, 4, 3, 2, 1 }, large[600] = { [7] = in[0], 1 };
        char word[9] = "abc", exact[3] = "xyz", odd[1027] = { 1 };
        Tagged some = { in[1], { .wide = in[2] }, in[3] & 256, { [2] = 4 } };
        for (int i = 0; i < 10; i++) out[0] = out[0] * 3 + table[i]++;
        for (int i = 0; i < 600; i++) out[1] = out[1] * 3 + large[i]--;
        for (int i = 0; i < 9; i++) out[2] = out[2] * 3 + word[i]++ + exact[i % 3];
        for (int i = 0; i < 1027; i++) out[3] = out[3] * 3 + odd[i]++;
        out[4] += digest(&some);
        some.tail[0] = 5;
    }
}

kernel void records_as_values(global ulong *out, global const ulong *in) {
    ROW;
    Pair p = { in[0], in[1] }, q = in[2] & 32 ? p : swapped(p), r;
    r = p = swapped(q);
    p = (out[0] = 1, swapped(p));
    out[1] = p.a, out[2] = q.a, out[3] = r.a, out[4] = swapped(r).b;
    out[5] = ({ Pair inner = { .b = r.a }; inner; }).b + ((int[]){ 1, 2, 3 })[in[3] % 3];
}
