// options: --device=embedded
constant int weights[200] = {1}; //~ E0831
constant int offsets[100] = {1};
constant int *constant tables[1] = {offsets};
constant int spare[1000] = {1};

int weigh(int i) { return weights[i] + tables[0][i]; }

kernel void through_a_call_and_an_initializer(global int *p) { *p = weigh(*p); }
kernel void fits(global int *p) { *p = weights[*p]; }
kernel void unevaluated(global int *p) { *p = sizeof spare; }
