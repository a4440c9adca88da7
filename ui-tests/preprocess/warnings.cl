#warning tune this
//~^ W0112

// Accepted: in a skipped group.
#if 0
#warning not reached
#endif
