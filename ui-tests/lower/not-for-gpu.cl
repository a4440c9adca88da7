// options: --target=amdgcn --runtime=hip -cl-std=CL2.0 -w
kernel void k(global int *p, constant char *format) {
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; }); //~ E0705
    printf(format, *p); //~ E0705
    printf("%d", *p);
    ^{ *p = 2; }();
}
