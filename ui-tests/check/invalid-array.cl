typedef struct { int a; } spaced __attribute__((aligned(16)));
constant spaced neighbors[2] = {{1}, {2}}; //~ E0316
typedef int negative[2 - 3]; //~ E0316
void f(int a[-1]); //~ E0316

// Accepted.
typedef struct __attribute__((aligned(16))) { int a; } padded;
constant padded fine[3 - 1] = {{1}, {2}};
typedef int empty[0];
