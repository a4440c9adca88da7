// options: -Wundecided-race -cl-std=CL2.0
#define KERNEL kernel __attribute__((reqd_work_group_size(64, 1, 1)))

KERNEL void narrow(local atomic_int *t) { //~ L0108
  atomic_store_explicit(t, get_local_id(0), memory_order_relaxed, memory_scope_sub_group);
}

// Proved.

KERNEL void wide(local atomic_int *t) {
  atomic_store_explicit(t, get_local_id(0), memory_order_relaxed, memory_scope_work_group);
}
