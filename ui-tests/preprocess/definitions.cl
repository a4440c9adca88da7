#define SUM(a, a) a //~ E0112
#define NAME(a) #b //~ E0112
#define JOIN(a) a ## //~ E0112
#define LIST(a b) a //~ E0112
#define N 4
#define N 4
#define N 8 //~ W0110
#define M_PI 3.14 //~ W0110
#define WIDTH=4 //~ W0118
#undef __LINE__ //~ W0111
#define LOG(...) printf(__VA_ARGS__) //~ W0117
