#define N 4
#define N 8 //~ W0110
#define M_PI 3.14 //~ W0110

// Accepted: the same tokens and spacing, or after `#undef`.
#define SUM(a, b) a + b
#define SUM(a, b)   a  /* same */  + b
#undef N
#define N 16
