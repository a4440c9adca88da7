constant long bytes = 4 * 1024 * 1024 * 1024; //~ W0430
constant int next = 2147483647 + 1; //~ W0430

// Accepted.
constant long wide = 4L * 1024 * 1024 * 1024 + 0xffffffff * 2;
