enum axis { X, Y };
__attribute__((noreturn)) void stop(void);

int after_if(int a) { if (a) return 1; } //~ W0501
int after_loop(int a) { for (;;) if (a) break; } //~ W0501
int after_switch(int a) { switch (a) { case 0: return 1; } } //~ W0501

// Accepted.
int both(int a) { if (a) return 1; else return 2; }
int endless(int a) { switch (a) { case 0: return 1; default: while (1) {} } }
int covered(enum axis a) { switch (a) { case X: return 1; case Y: return 2; } }
int stopped(void) { stop(); }
