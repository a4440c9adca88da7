// options: --device=embedded
constant int weights[200] = {1}; //~ E0831
constant int offsets[100] = {1};
constant int *constant tables[1] = {offsets};
constant int spare[1000] = {1};

int weigh(int i) { return weights[i] + tables[0][i]; }

kernel void inner(global int *p) {
    local int rows[200]; //~ E0830
    rows[*p] = sizeof spare;
}

kernel void outer(global int *p) {
    local int columns[57];
    inner(p);
    columns[*p] = weigh(*p);
}

kernel void fits_exactly(global int *p) {
    local int tile[256];
    tile[*p] = weights[*p];
}
