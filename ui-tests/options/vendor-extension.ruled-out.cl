// options: -cl-ext=+cl_amd_media_ops,-cl_amd_media_ops2
kernel void k(global uint *p) {
    p[0] = amd_bitalign(p[1], p[2], 8u);
    p[1] = amd_bfe(p[1], 1u, 2u); //~ E0305
}
