// options: -Wundef
#if __OPENCL_C_VERSION__ >= 1.2 //~ E0116
#elif sizeof(int) == 4 //~ E0116
#elif CHAR_BIT = 8 //~ E0116
#elif 1 / (CHAR_BIT - 8) //~ E0116
#elif FAST //~ W0122
#elseif 1 //~ W0121
#elifdef N //~ W0125
#else
#else //~ E0115
#endif
#endif //~ E0115
#define HAS_N defined(N)
#if HAS_N //~ W0124 E0115
