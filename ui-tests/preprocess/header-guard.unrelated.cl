// Accepted: the names are not alike, so this is a default and not an include guard.
#ifndef USE_DOUBLE
#define REAL float
#endif
