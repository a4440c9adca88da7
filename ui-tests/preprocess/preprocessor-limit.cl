#define A(x) x##x
#define B(x) A(x)
#define C(x) B(B(B(B(x))))
#define D(x) C(C(C(C(x))))

// Accepted: a name of 16 characters.
constant int C(a) = 1;

D(D(a)) //~ E0121
