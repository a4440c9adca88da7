void f(int a, char c) {
  switch (a) {
  case 3:
  case 1 ... 4: //~ E0503
  case 'a':
  case 97: //~ E0503
  default:
  default: //~ E0503
    break;
  }

  // Accepted.
  switch (c) { case 1: switch (a) { case 1: default:; } case 2 ... 3: default:; }
}
