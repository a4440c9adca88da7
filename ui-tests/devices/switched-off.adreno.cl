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

kernel void filter(read_only image2d_t in, write_only image2d_t out, sampler_t sampler,
                   read_only qcom_weight_image_t weights, qcom_box_size_t box) {
    float y[2] = {qcom_convolve_imagef(in, sampler, (float2)0, weights).x,
                  qcom_box_filter_imagef(in, sampler, (float2)0, box).x};
    float2 uv[2] = {y[0], y[1]};
    uint raw[4] = {0};
    qcom_write_imagefv_2x1_n8n00(out, (int2)0, y);
    qcom_write_imagefv_2x1_n8n01(out, (int2)0, uv);
    qcom_write_imageuiv_4x1_u10m00(out, (int2)0, raw);
    qcom_write_imagefv_2x1_n8n00(in, (int2)0, y); //~ E0416
}
