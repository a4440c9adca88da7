#define SUM(a, a) a //~ E0112
#define NAME(a) #b //~ E0112
#define JOIN(a) a ## //~ E0112
#define LIST(a b) a //~ E0112
#define defined 1 //~ E0112

// Accepted: no parameters, both operators, and `#` in an object-like macro.
#define NONE() 0
#define BOTH(a, b) #a a ## b
#define HASH # b
