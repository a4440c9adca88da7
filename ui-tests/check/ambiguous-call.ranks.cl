// options: -cl-std=CL3.0
// Each assertion holds. The size of the result shows which overload is chosen.
#define OVERLOAD(size, ...) __attribute__((overloadable)) char##size f(__VA_ARGS__)
#define CHOOSES(size, ...) _Static_assert(sizeof(f(__VA_ARGS__)) == size, #__VA_ARGS__)
struct a { int x; };
struct b { int x; };

OVERLOAD(2, struct a *p, long n);
OVERLOAD(4, void *p, int n, int m);
OVERLOAD(8, const struct b *p, long n);

void before(struct a *a, struct b *b) {
  CHOOSES(2, a, 1);
  CHOOSES(8, b, 1);
  CHOOSES(4, a, 1, 2);
}

// A later overload takes part in later calls.
OVERLOAD(16, struct b *p, long n);
void after(struct b *b, const struct b *c) {
  CHOOSES(16, b, 1);
  CHOOSES(8, c, 1);
}

// An array of unknown size is compatible with every length.
OVERLOAD(3, int (*p)[3], long n);
OVERLOAD(8, int (*p)[], long n);
void arrays(int (*three)[3], int (*five)[5]) {
  CHOOSES(4, three, 1);
  CHOOSES(8, five, 1);
}

// One overload is better for the first argument, and one for the second.
OVERLOAD(2, void *p, int n);
void crossed(struct a *a) { f(a, 1); } //~ E0417
