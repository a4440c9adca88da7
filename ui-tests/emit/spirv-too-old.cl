// options: --target=spirv64 --spirv-version=1.2 -cl-std=CL2.0
kernel void first(global int *p) { //~ E0751
    *p = sub_group_elect();
}

kernel void second(global int *p) {
    *p = sub_group_reduce_add(*p);
}
