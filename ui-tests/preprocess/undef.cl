// options: -Wundef
#if FAST //~ W0122
#endif

// Accepted: a name that is tested first, and the boolean constants.
#if defined(FAST) && FAST || true
#endif
