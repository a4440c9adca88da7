// options: --target=spirv64 --spirv-version=1.2 -cl-std=CL2.0
// command: build
kernel void first(global int *p) { //~ E0751
    *p = sub_group_elect();
}
