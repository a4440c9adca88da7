#if __has_builtin(1) //~ E0119
#endif
constant int outside = __has_include("a.h"); //~ E0119

// Accepted.
_Pragma("OPENCL FP_CONTRACT OFF")
#if __has_builtin(__builtin_astype) && __has_attribute(packed) && !__has_include(<a.h>)
#endif
