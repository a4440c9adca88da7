kernel void k(global int *p) {
    for (int i = 0; i < 4; i++)
        p[i] = i;
        p[i + 4] = i;
    }
    return; //~ E0203
}
