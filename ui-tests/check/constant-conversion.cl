constant uchar white = 256; //~ W0405
constant short low = -40000; //~ W0405
constant int wide = 0x100000000; //~ W0405

// Accepted.
constant uchar all_bits = -1, cut = (uchar)256;
constant char top_bit = 0x80;
