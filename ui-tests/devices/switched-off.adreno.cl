// options: --device=adreno
#pragma OPENCL EXTENSION cl_qcom_subgroup_shuffle : enable
#pragma OPENCL EXTENSION cl_qcom_reqd_sub_group_size : enable

__attribute__((qcom_reqd_sub_group_size("half")))
kernel void k(global float *p, global int *q, read_only image2d_t in, sampler_t sampler) {
    p[0] = qcom_sub_group_shuffle_xor(p[0], 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM, 0.0f);
    p[1] = qcom_read_imagef_2x2(in, sampler, (float2)0, 0).x;
    q[0] = qcom_dot8_acc(q[1], q[2], q[3]);
    p[2] = sub_group_shuffle_xor(p[0], 1u); //~ E0305
}
