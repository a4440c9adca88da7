#inclde "a.h" //~ E0110
#ifdef (N) //~ E0111
#endif N //~ W0114
#include a.h //~ E0111
#line ten //~ E0111
#warning tune this
//~^ W0112
#error N must be defined
//~^ E0118
