#define A(x) x##x
#define B(x) A(x)
#define C(x) B(B(B(B(x))))
#define D(x) C(C(C(C(x))))
D(D(a)) //~ E0121
