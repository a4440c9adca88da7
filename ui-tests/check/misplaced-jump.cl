void f(int a) {
  break; //~ E0502
  case 1: a = 0; //~ E0502
  default: a = 0; //~ E0502
  switch (a) { case 1: continue; } //~ E0502
}

void g(int a) {
  goto inside; //~ E0502
  a = ({ inside: 1; });
}

// Accepted.
void h(int a) {
  while (a) switch (a) { case 1: continue; default: break; }
  a = ({ if (a) goto outside; 1; });
outside:;
}
