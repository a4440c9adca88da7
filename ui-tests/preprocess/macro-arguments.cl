#define SUM(a, b) ((a) + (b))
#define NONE() 0
#define SECOND(a, b) b

// Accepted: a comma in parentheses, an empty argument, and a name that is not invoked.
constant int nested = SUM(SUM(1, 2), NONE()), SUM = SECOND(, 1);

constant int few = SUM(1); //~ E0113
constant int many = SUM(1, 2, 3); //~ E0113
constant int open = SUM(1, 2; //~ E0113
