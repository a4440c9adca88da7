// options: --device=intel-cpu
kernel void k(global uint *p) {
    p[0] = intel_sub_group_shuffle(p[1], 0u) + sub_group_shuffle(p[1], 0u) + bit_reverse(p[1]);
    p[1] = amd_bitalign(p[1], p[2], 8u); //~ E0305
}
