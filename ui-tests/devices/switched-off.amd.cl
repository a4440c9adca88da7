// options: --device=amd
enum { PATTERN = 0x18 };

kernel void k(global int *p) {
    p[0] = __builtin_amdgcn_ds_swizzle(p[0], PATTERN | 1) + amd_bitalign(1u, 2u, 3u);
    p[1] = __builtin_amdgcn_ds_swizzle(p[0], p[1]); //~ E0326
    p[2] = arm_get_core_id(); //~ E0305
    p[3] = vload4(0, p)[p[3]];
}
