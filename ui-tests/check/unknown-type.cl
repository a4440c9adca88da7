struct point { int x, y; };

void f(void) {
  flaot4 a = 0; //~ E0302
  point p; //~ E0302
  vertex *first = 0; //~ E0302
  // Unlike clang: `first` counts as declared, so one mistake gives one error.
  first->x = 1;
}

// Accepted.
typedef struct point point;
void g(point p, struct point q, uint4 v, size_t n) {}
