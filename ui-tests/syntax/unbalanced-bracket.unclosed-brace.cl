kernel void first(global int *p) {
    if (p[0]) {
        p[1] = 1;
    p[2] = 2;
}

kernel void second(global int *p) { //~ E0203
    p[0] = 0 //~ E0201
}
