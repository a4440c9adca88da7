/* one
/* two */ //~ W0101
// in C:\
constant int hidden = 1;
//~^^ W0102
// a comment that continues \
// on this line \
constant int also_hidden = 1;
//~^^ W0102
// in C:??/
constant int hidden_by_trigraph = 1;
//~^^ W0102

// Accepted: no code is lost. \

// #define ONE \
//     1
/* a // line comment, and an end that only looks like a start: /*/
