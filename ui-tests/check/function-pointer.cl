int (*handler)(void); //~ E0323
// Unlike clang: a parameter of function type is a function pointer, which the specification forbids.
void apply(int function(int)); //~ E0323
int one(void);

kernel void k(global int *v) {
  v[0] = get_work_dim; //~ E0323
  v[1] = &one != 0; //~ E0323

  // Accepted.
  v[2] = one();
}
typedef int getter(void);
getter two;
