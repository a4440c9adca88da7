// options: --device=embedded
kernel void inner(global int *p) {
    local int rows[200]; //~ E0830
    rows[*p] = 0;
}

kernel void outer(global int *p) {
    local int columns[57];
    inner(p);
    columns[*p] = 0;
}

kernel void fits_exactly(global int *p) {
    local int tile[256];
    tile[*p] = 0;
}
