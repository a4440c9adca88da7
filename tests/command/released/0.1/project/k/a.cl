kernel void a(global real *p, float4 c) {
    int known;
    int fresh;
    p[get_global_id(0)] = c.r; // clspir: allow(opencl-unsupported-rgba) a reason
}
