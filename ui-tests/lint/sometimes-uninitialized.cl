// options: -Wsometimes-uninitialized
int f(int a) {
  int one, chain, both, guarded, again;
  if (a) one = 1;
  if (a == 1) chain = 1;
  else if (a == 2) chain = 2;
  if (a) both = 1;
  else both = 2;
  if (a) guarded = 1;
  if (a) again = 1;
  if (!a) again = 2;
  a += one; //~ L0210
  a += chain; //~ L0210
  a += both + again + (a ? guarded : 0);
  return a;
}

int leaves(int a) {
  int early, late;
  if (a) early = 1;
  else return 0;
  if (a > 1) late = 1;
  if (a <= 1) return 0;
  return early + late;
}

int never_otherwise(int a) {
  int x;
  if (a) x = 1;
  else __builtin_unreachable();
  return x;
}
