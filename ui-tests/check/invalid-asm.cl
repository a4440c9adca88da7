// options: --target=nvptx64
void nothing(void);

void f(int a) {
  __asm__("mov.u32 %0, 1;" : "r"(a)); //~ E0504
  __asm__("mov.u32 %0, %1;" : "=r"(a) : "+r"(a)); //~ E0504
  __asm__("" : : "r"(nothing())); //~ E0504

  // Accepted.
  __asm__ volatile("add.u32 %0, %0, %1;" : "+r"(a) : "r"(a + 1) : "memory");
}
