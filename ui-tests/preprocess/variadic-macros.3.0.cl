// options: -cl-std=CL3.0
// Accepted.
#define LOG(...) printf(__VA_ARGS__)
