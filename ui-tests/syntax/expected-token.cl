// Accepted: these parts are optional.
int accepted(int a) {
    int trailing_comma[] = {1, 2,};
    for (;;) break;
    ;
    return a ?: trailing_comma[0];
}

kernel void k(global int *p, int n) {
    int a = p[0] //~ E0201
    p[1] = a //~ E0201
    p[2] = a * ; //~ E0201
    p[3] = max(a n); //~ E0201
    if (a n) //~ E0201
        p[4] = 0;
    for (int i = 0, i < n; i++) //~ E0201
        p[i] = i;
}
