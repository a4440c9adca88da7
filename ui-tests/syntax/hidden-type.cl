int first(uint uint, uint count) { return 0; } //~ E0203

kernel later second(int a, int later) {} //~ E0302

int third(void) { return missing; } //~ E0301
