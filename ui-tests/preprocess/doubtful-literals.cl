constant int two = 'ab'; //~ W0107
constant int magic = 'RIFF';
constant int five = 'abcde'; //~ W0107
constant int octal = '\1234'; //~ W0107
constant char path[] = "C:\data"; //~ W0108
constant char known[] = "\a\b\e\f\n\r\t\v\\\'\"\?\(\[\{\%\0\x1\\d";
constant char letter = '\q'; //~ W0108

#if 'ab' == 0x6162 //~ W0107
#endif

#define UNUSED 'ab' "\q"
