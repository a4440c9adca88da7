#define NOTHING
void f(int a) {
  if (a); //~ W0502
  if (a > 1) ; //~ W0502

  // Accepted.
  if (a) NOTHING;
  if (a); else a = 1;
  while (a--);
}
