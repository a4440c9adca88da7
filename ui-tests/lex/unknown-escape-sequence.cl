constant char path[] = "C:\data"; //~ W0108
constant char letter = '\q'; //~ W0108

// Accepted: the escape sequences of C and GNU C, and a macro that is not used.
constant char known[] = "\a\b\e\f\n\r\t\v\\\'\"\?\(\[\{\%\0\x1\\d";
#define UNUSED "\q"
