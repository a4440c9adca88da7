kernel void sum_of_ids(global int *v) {
    int x = get_global_id(0), y = get_global_id(1);
    v[x + y] = x; //~ L0106
}

kernel void product_of_ids(global int *v) {
    int x = get_global_id(0), y = get_global_id(1);
    v[x * y] = x; //~ L0106
}

kernel void saturated(global int *v) {
    int x = get_global_id(0);
    v[convert_uchar_sat(x * 200)] = x; //~ L0106
}

kernel void saturated_below(global int *v) {
    int x = get_global_id(0);
    v[convert_uint_sat(x - 2)] = x; //~ L0106
}

// Accepted.

kernel void rows(global int *v, int width) {
    int x = get_global_id(0), y = get_global_id(1);
    v[mad24(y, width, x)] = x;
}

kernel void widened(global int *v) {
    int x = get_global_id(0);
    v[convert_long_sat(x)] = x;
}
