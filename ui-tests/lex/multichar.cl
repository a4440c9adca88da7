constant int two = 'ab'; //~ W0107
constant int five = 'abcde'; //~ W0107
constant int octal = '\1234'; //~ W0107
#if 'ab' == 0x6162 //~ W0107
#endif

// Accepted: four characters, one escape sequence, and a macro that is not used.
constant int magic = 'RIFF', newline = '\n';
#define UNUSED 'ab'
