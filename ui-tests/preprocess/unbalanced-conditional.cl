// Accepted: nested conditionals, also within a skipped group.
#if 0
#if 1
#else
#endif
#elif 1
#else
#endif

#if 0
#else
#else //~ E0115
#elif 1 //~ E0115
#endif
#endif //~ E0115
#if 1 //~ E0115
