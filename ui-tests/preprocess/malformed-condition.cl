#if __OPENCL_C_VERSION__ >= 1.2 //~ E0116
#elif sizeof(int) == 4 //~ E0116
#elif CHAR_BIT = 8 //~ E0116
#elif 1 / (CHAR_BIT - 8) //~ E0116
#elif VERSION(1, 2) //~ E0116
#elif (1 //~ E0116
#endif

// Accepted: a division by zero or a condition that is not evaluated.
#if 0 && 1 / 0 || (1 ? 'a' : 1 % 0) && defined CHAR_BIT
#elif 1.2
#endif
