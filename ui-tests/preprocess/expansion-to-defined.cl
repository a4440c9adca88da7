#define HAS_N defined(N)
#if HAS_N //~ W0124
#endif

// Accepted: a function-like macro, which has no simple replacement.
#define HAS(name) defined(HAVE_##name)
#if HAS(N)
#endif
