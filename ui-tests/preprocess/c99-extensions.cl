#define WIDTH=4 //~ W0118

// Accepted: a comment counts as white space, and a function-like macro needs none.
#define HEIGHT/**/4
#define NEGATE(a)-a
