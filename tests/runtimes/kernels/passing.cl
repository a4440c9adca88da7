// Each way in which a target passes a struct or a union, and null pointers in each address space.
// arguments: local
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

typedef struct { float only; } Wrapped;
typedef struct { uchar a, b, c; } Three;
typedef struct { uchar bytes[7]; } Seven;
typedef struct { char c; long l; short2 v; } Mixed;
typedef struct { uint words[20]; } Large;
typedef union { struct { char c; long l; } padded; uchar bytes[16]; } Overlaid;

Wrapped twice(Wrapped w) { w.only *= 2; return w; }
Three rotated(Three t) { return (Three){t.b, t.c, t.a}; }
Seven counted(Seven s, int i) { s.bytes[i]++; return s; }
Mixed summed(Mixed a, Three t, Mixed b) { a.l += b.l + t.c; a.v += b.v; a.c ^= b.c; return a; }
Large changed(Large l, private Large *same) { same->words[0] = 1; l.words[19] += l.words[0]; return l; }
Overlaid kept(Overlaid o) { return o; }

kernel void records(global ulong *out, global const ulong *in, local ulong *scratch) {
    ROW;
    *out++ = twice((Wrapped){in[0] & 255}).only;
    Three t = rotated((Three){in[1], in[2], in[3]});
    *out++ = t.a << 16 | t.b << 8 | t.c;
    *out++ = counted((Seven){{1, 2, 3, 4, 5, 6, in[4]}}, 6).bytes[6];
    Mixed m = summed((Mixed){in[5], in[6] >> 2, 3}, t, (Mixed){in[7], in[8] >> 2, 4});
    *out++ = m.c + m.l + m.v.y;
    Large l = {{in[9], [19] = in[10]}};
    *out++ = changed(l, &l).words[19];
    *out++ = l.words[19] + l.words[0];
    Overlaid o;
    for (int i = 0; i < 16; i++) o.bytes[i] = in[i];
    *out++ = kept(o).bytes[3];
}

typedef struct { int count; local ulong *near[2]; private int *own; global ulong *far; } Pointers;

int nulls(private Pointers *p) { return !p->near[0] + 2 * (p->near[1] == 0) + 4 * !p->own + 8 * !p->far; }

kernel void null_pointers(global ulong *out, global const ulong *in, local ulong *scratch) {
    ROW;
    int own;
    Pointers empty = {1}, full = {2, {scratch, scratch + 1}, &own, out};
    out[0] = nulls(&empty);
    out[1] = nulls(&full) + 16;
    local ulong *maybe = in[0] & 1 ? scratch : 0;
    out[2] = maybe ? 1 : 2;
    out[3] = full.near[1] - full.near[0];
}
