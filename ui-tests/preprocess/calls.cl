#define SUM(a, b) ((a) + (b))
#define NEGATE(a) - ## a
constant int few = SUM(1); //~ E0113
constant int many = SUM(1, 2, 3); //~ E0113
constant int negative = NEGATE(1); //~ E0114
constant int open = SUM(1, 2; //~ E0113
