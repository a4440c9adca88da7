constant int called = get_work_dim(); //~ E0326
typedef int fractional[1.5f]; //~ E0326

kernel void k(global int *v, int n) {
  constant int first = v[0]; //~ E0326
  int window[n]; //~ E0326
  enum { FIRST = n }; //~ E0326
  switch (n) { case n: break; } //~ E0326

  // Accepted.
  const int size = 2 * sizeof(n);
  int fixed[size];
  switch (n) { case 'a' + (int)1.5f: break; }
}
constant int table[] = {1, 2};
constant int *constant second = table + 1;
