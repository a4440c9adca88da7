typedef int count;
typedef float count; //~ E0303
constant int step = 1; //~ E0303
void long4(void); //~ E0303
int once(void) { return 1; }
int once(void) { return 2; } //~ E0303
constant int table = 1;
constant int table = 2; //~ E0303
struct pair { int a; };
struct pair { int a; }; //~ E0303
struct twice { int a; struct { int a; }; }; //~ E0303
enum { FIRST, FIRST }; //~ E0303

void f(int n) {
  int total = 0, total = 1; //~ E0303
  float n; //~ E0303
finish:
  total++;
finish: //~ E0303
  return;
}

// A function and a variable share one symbol, whichever scopes declare them.
void declares(void) { int inner(void); }
constant int inner = 1; //~ E0303

// Accepted.
typedef int count;
extern constant int shared;
constant int shared = 1;
void g(int n) {
  int min = n, count = 0;
  { float n = 1; struct pair { float b; } pair; }
}
