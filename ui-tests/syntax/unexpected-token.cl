// Accepted: `else` belongs to the nearest `if`, and a label may precede a declaration or `}`.
void accepted(global int *p) {
    if (p[0]) { if (p[1]) goto first; else goto last; } else p[0] = 2;
first:
    int a = 1;
    p[0] = a;
last:
}

kernel void k(global int *p) {
    p[0] = 1;
    else p[0] = 2; //~ E0202
    p[1] = # 1; //~ E0202
}
