unsigned long long big(void); //~ W0304
long double precise(void); //~ W0304
constant long one = 1LL; //~ W0304
typedef struct { float4 rows[4]; } float4x4; //~ W0304
typedef float2 complex; //~ W0304

// Accepted.
unsigned long int fine(void);
typedef float2 complex_t, quad5;
