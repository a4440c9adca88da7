static int missing(void); //~ W0307
inline int also_missing(void); //~ W0307

// Accepted.
static int later(void), never_called(void);
int external(void);
int f(void) { return missing() + also_missing() + later() + external(); }
static int later(void) { return 1; }
