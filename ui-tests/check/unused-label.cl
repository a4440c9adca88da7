// options: -Wall
void f(int a) {
  switch (a) {
  defualt: //~ W0314
    break;
  }
done: //~ W0314

  // Accepted.
again:
  if (a--) goto again;
}
