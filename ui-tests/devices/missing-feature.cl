// options: --device=minimal-3.0 -cl-ext=+__opencl_c_images
kernel void orders(global atomic_int *p, local int *expected) {
    atomic_fetch_add_explicit(p, 1, memory_order_acq_rel, memory_scope_work_group); //~ W0811
    atomic_compare_exchange_weak_explicit(p, expected, 2, memory_order_release, //~ W0811
        memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add_explicit(p, 2, memory_order_relaxed, memory_scope_work_group);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
}

kernel void scopes(global atomic_int *p) {
    atomic_store_explicit(p, 1, memory_order_relaxed, memory_scope_device); //~ W0811
}

kernel void images(image2d_depth_t depths, image2d_t colors) {} //~ W0811
