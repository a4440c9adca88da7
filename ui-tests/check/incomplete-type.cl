struct later;
struct self { struct self inner; }; //~ E0315
typedef struct later pair[2]; //~ E0315
void by_value(struct later l) {} //~ E0315
struct later returned(void) {} //~ E0315

void f(struct later *p) {
  struct later l; //~ E0315
  void nothing; //~ E0315
  int unsized[]; //~ E0315
  p++; //~ E0315
  p = &p[1]; //~ E0315
  int size = sizeof *p; //~ E0315
  size = p->member; //~ E0315

  // Accepted.
  struct later *copy = &*p;
}
struct later declared(struct later l);
struct list { struct list *next; };
