int add(int a, int b);

int f(int *v, int i) {
  v[i] = i++; //~ W0427
  i = i++; //~ W0427
  int sum = add(i++, i++); //~ W0427

  // Accepted.
  v[i++] = sum++;
  i = add(i++, 1);
  i = i + 1, v[i] = i;
  sum = i++ && i > 2 ? i : -i;
  for (int j = 0; j < 4; j++, i++) sum += v[j];
  return sum;
}
