// Accepted: an escaped quote, a spliced literal, and an apostrophe in a comment or a skipped group.
constant char escaped[] = "\"", spliced[] = "one \
two"; // isn't code
#if 0
isn't code
#endif

constant char a[] = "blur;
//~^ E0102
/* never closed //~ E0102
