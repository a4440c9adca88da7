kernel void unguarded(global uint *p) {
    p[0] = amd_bitalign(p[1], p[2], 8); //~ W0810
    p[1] = amd_bitalign(p[2], p[3], 8); //~ W0810
    p[2] = get_sub_group_id(); //~ W0810
    intel_sub_group_avc_mce_payload_t payload; //~ W0810
}

kernel void guarded(global uint *p) {
#ifdef cl_amd_media_ops2
    p[0] = amd_bfe(p[1], 1u, 2u);
#endif
}

// A program may supply what the extension would.
#ifndef cl_amd_media_ops
uint amd_bytealign(uint high, uint low, uint count) { return upsample(high, low) >> count * 8; }
__attribute__((overloadable)) uint amd_lerp(uint a, uint b, uint c) { return a; }
typedef int intel_sub_group_avc_sic_result_t;
#endif

kernel void fallback(global uint *p) { *p = amd_bytealign(1, 2, 3) + amd_lerp(1, 2, 3); }
