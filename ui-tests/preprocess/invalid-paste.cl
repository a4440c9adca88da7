#define NEGATE(a) - ## a
constant int negative = NEGATE(1); //~ E0114

// Accepted: a name, an operator, a number, and an empty operand.
#define JOIN(a, b) a ## b
constant int JOIN(name, 1) = JOIN(1, u) JOIN(<, <) JOIN(, 2);
