#ifdef A
#elifdef B //~ W0125
#elifndef C //~ W0125
#endif

// Accepted.
#ifdef A
#elif defined(B)
#endif
