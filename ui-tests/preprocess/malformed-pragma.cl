#pragma push_macro(N) //~ E0120
#pragma clang loop unroll(4) //~ E0120
#pragma message //~ E0120

// Accepted.
#pragma push_macro("N")
#pragma pop_macro("N")
#pragma clang fp contract(off)
