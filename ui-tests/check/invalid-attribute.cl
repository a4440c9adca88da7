typedef int odd __attribute__((aligned(3))); //~ E0318
typedef bool truths __attribute__((ext_vector_type(4))); //~ E0318
__attribute__((reqd_work_group_size(64))) kernel void too_few(void) {} //~ E0318
__attribute__((reqd_work_group_size(64, 0, 1))) kernel void zero(void) {} //~ E0318
__attribute__((reqd_work_group_size(64, 1, 1))) void no_kernel(void) {} //~ E0318
__attribute__((vec_type_hint(bool))) kernel void hint(void) {} //~ E0318
__attribute__((noinline(1))) void flag(void); //~ E0318
int nameless(void) __asm__(""); //~ E0318

void f(int n) {
  // Unlike clang: the error is at the hint, and not at the statement.
#pragma unroll //~ E0318
  // Unlike clang: the error is at the hint, and not at the statement.
  if (n) return;
#pragma unroll -1 //~ E0318
  while (n--) {}

  // Accepted.
#pragma unroll 4
  while (n--) {}
  __attribute__((opencl_unroll_hint(2))) for (; n; n--) {}
}
__attribute__((reqd_work_group_size(8, 4 * 2, 1), vec_type_hint(float4))) kernel void k(void) {}
