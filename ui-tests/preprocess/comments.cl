// options: -Wall
/* one
/* two */ //~ W0101
// in C:\
constant int hidden = 1;
//~^^ W0102
