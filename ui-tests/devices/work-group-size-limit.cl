// options: --device=nvidia
__attribute__((reqd_work_group_size(32, 32, 1))) kernel void fits() {}
__attribute__((reqd_work_group_size(32, 32, 2))) kernel void large() {} //~ E0834
__attribute__((reqd_work_group_size(1, 1, 128))) kernel void deep() {} //~ E0834
