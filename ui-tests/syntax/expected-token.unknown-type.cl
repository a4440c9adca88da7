kernel void k(global flaot *p) { //~ E0302
    flaot4 x = 1; //~ E0302
    p[0] = x.x;
}
