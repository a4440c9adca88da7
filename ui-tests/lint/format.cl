kernel void k(global int *p, float4 v, uchar2 bytes, long big, float x) {
  printf("%v2hlf\n", v); //~ L0204
  printf("%.2v4f\n", v); //~ L0204
  printf("%d\n", x); //~ L0204
  printf("%d\n", big); //~ L0204
  printf("%lld\n", big); //~ L0204
  printf("%s\n", p); //~ L0204
  printf("%d %d\n", 1); //~ L0204
  printf("%d\n", 1, 2); //~ L0204
  printf("%*d\n", x, 2); //~ L0204
  printf("100%"); //~ L0204
  printf("%zu\n", sizeof x); //~ L0204
  printf("%n", p); //~ L0204
  printf("%2.2v4hlf %#v2hhx %ld %lf %-5s %c %p %*u 100%%\n", v, bytes, big, x, "text", 'c', p, 3, 4u);
}
