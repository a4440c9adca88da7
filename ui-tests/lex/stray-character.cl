constant char a[] = “blur”; //~ E0101 E0101
constant int b = 2 − 1; //~ E0101
constant int c = 2 @ 1; //~ E0101
constant int d = 1；//~ E0101
constant int f = 1;​ //~ E0101

// Accepted: any character in a comment (“@”), a literal or a skipped group, and letters in names.
constant char quoted[] = "“@”";
constant int größe = 1, $dollar = 2;
#if 0
@ `
#endif
