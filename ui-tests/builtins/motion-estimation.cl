// options: -cl-ext=+cl_intel_device_side_avc_motion_estimation
#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable
kernel void k(global ulong *vectors, image2d_t source, image2d_t reference) {
    const sampler_t sampler = CLK_AVC_ME_INITIALIZE_INTEL;
    intel_sub_group_avc_ime_payload_t payload = CLK_AVC_IME_PAYLOAD_INITIALIZE_INTEL;
    // Unlike clang: these functions are declared, as they are in the full header that drivers use.
    payload = intel_sub_group_avc_ime_initialize((ushort2)0, CLK_AVC_ME_PARTITION_MASK_ALL_INTEL, 0);
    intel_sub_group_avc_ime_result_t result =
        intel_sub_group_avc_ime_evaluate_with_single_reference(source, reference, sampler, payload);
    vectors[0] = intel_sub_group_avc_ime_get_motion_vectors(result);
}
