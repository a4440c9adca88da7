// options: --device=embedded -w
#define LOG(...) printf(__VA_ARGS__) //~ W0117
double precise(void); //~ E0305
long wide(void); //~ E0305
kernel void sample(image2d_t in) {} //~ E0305
