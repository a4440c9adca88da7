enum axis { X, Y, Z };

void f(enum axis along) {
  switch (along) { case X: case Z: break; } //~ W0505
  switch (along) {} //~ W0505

  // Accepted.
  switch (along) { case X ... Z: break; }
  switch (along) { case X: default: break; }
  switch ((int)along) { case X: break; }
}
