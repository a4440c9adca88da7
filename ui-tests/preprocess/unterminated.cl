#define NAME "blur
//~^ W0119
constant char a[] = "blur;
//~^ E0102
/* never closed //~ E0102
