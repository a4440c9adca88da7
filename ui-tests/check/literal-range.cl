constant float huge = 1e40f; //~ W0403
constant float tiny = 1e-50f; //~ W0403
constant double huger = 1e400; //~ W0403

// Accepted.
constant float fine[] = {1e38f, 1e-45f, 0e-50f};
