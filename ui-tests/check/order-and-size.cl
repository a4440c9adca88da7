constant long bytes = 4 * 1024 * 1024 * 1024; //~ W0430
constant long wide = 4L * 1024 * 1024 * 1024 + 0xffffffff * 2;
int add(int a, int b);

int f(int *v, int i, uint w[16]) {
  v[i] = i++; //~ W0427
  i = i++; //~ W0427
  int sum = add(i++, i++); //~ W0427
  sum += i && 4; //~ W0428
  sum += sizeof w; //~ W0429

  // These are quiet.
  v[i++] = sum++;
  i = add(i++, 1);
  i = i + 1, v[i] = i;
  sum = i++ && i > 2 ? i : -i;
  for (int j = 0; j < 4; j++, i++) sum += sizeof w[j];
  return sum;
}
