int part(void) { return N; }
