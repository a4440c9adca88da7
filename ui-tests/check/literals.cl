constant int octal = 08;
constant int suffix = 1f;
constant float exponent = 0x1p;
constant int empty = '';
constant ulong large = 0x10000000000000000;
