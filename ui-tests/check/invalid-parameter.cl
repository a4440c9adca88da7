int next(void, int a); //~ E0320
int named(void a); //~ E0320
int qualified(const void); //~ E0320

// Accepted.
typedef void nothing;
int none(void), through_typedef(nothing), pointer(void *p);
