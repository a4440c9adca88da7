// command: check .
// config: exclude = ["vendor/"] //~ W0831

kernel void k(void) {}
