int first(uint uint, uint count) { return 0; } //~ E0302

kernel later second(int a, int later) {} //~ E0302

int third(void) { return missing; } //~ E0301

void fourth(global int *p, int size_t) {
    int float4 = size_t;
    float4 vector; //~ E0302
    *p = (size_t)1 + float4; //~ E0302
}
