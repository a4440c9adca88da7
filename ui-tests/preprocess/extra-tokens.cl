#ifdef A && B //~ W0114
#endif N //~ W0114
#undef A B //~ W0114

// Accepted: comments.
#ifdef A /* A */
#endif // A
