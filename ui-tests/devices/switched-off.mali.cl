// options: --device=mali
#pragma OPENCL EXTENSION cl_arm_core_id : enable
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable

kernel void k(global int *p, char4 a) {
    p[0] = arm_get_core_id() + arm_dot(a, a) + arm_dot_acc_sat(a, a, 1);
    p[1] = arm_dot_acc((short2)1, (short2)2, 3); //~ E0305
    p[2] = __builtin_amdgcn_readfirstlane(p[0]); //~ E0305
#if __has_builtin(__builtin_amdgcn_readfirstlane)
#error only amdgcn has it
#endif
}
