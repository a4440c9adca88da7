#define A(x) ((((((((x))))))))
#define B(x) A(A(A(A(A(A(A(A(x))))))))
#define C(x) B(B(B(B(B(B(B(B(x))))))))
constant int accepted = C(1);
constant int n = C(C(C(1))); //~ E0204
