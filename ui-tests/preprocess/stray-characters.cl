constant char a[] = “blur”; //~ E0101 E0101
constant int b = 2 − 1; //~ E0101
constant int c = 2 @ 1; //~ E0101
constant int d = 1；//~ E0101
constant int e = 1; //~ W0105
constant int f = 1;​ //~ E0101
