// command: build . -o out //~ W0830

#ifdef WITH_HELPERS
float square(float x) { return x * x; }
#endif

static inline float twice(float x) { return 2 * x; }
