constant int  a = 1; //~ W0105

// Accepted: in a comment or a string literal.
constant char b[] = " ";
