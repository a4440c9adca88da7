// options: --target=spirv64 -cl-ext=+cl_qcom_subgroup_shuffle,+cl_qcom_accelerated_image_ops,+cl_qcom_dot_product8
static float unreached(float x) { return qcom_sub_group_shuffle_up(x, 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_W4_QCOM, x); }

kernel void k(global float *p, global int *q, read_only image2d_t in, sampler_t sampler, qcom_box_size_t box) {
    p[0] = qcom_sub_group_shuffle_xor(p[0], 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM, 0.0f); //~ E0707
    p[1] = qcom_box_filter_imagef(in, sampler, (float2)0, box).x; //~ E0707
    q[0] = qcom_dot8_acc(q[1], q[2], q[3]);
}
