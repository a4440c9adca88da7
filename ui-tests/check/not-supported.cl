// Unlike clang: this attribute is not implemented.
typedef int byte __attribute__((mode(QI))); //~ E0307
// Unlike clang: a vector has at most 16 components.
typedef int wide __attribute__((ext_vector_type(32))); //~ E0307
// Unlike clang: an enum has the alignment of its underlying type.
enum __attribute__((aligned(16))) spaced { ONE }; //~ E0307
struct pair { int first, second; };

void f(struct pair p, int n) {
  // Unlike clang: GCC would not keep the other members.
  struct pair two[2] = {p, p, [0].second = 3}; //~ E0307
  // Unlike clang: a range repeats only constants.
  int same[4] = {[0 ... 3] = n}; //~ E0307
  // Unlike clang: OpenCL C has no `wchar_t`.
  n = sizeof(L"wide"); //~ E0307

  // Accepted.
  int ones[4] = {[0 ... 3] = 1};
  struct pair replaced[1] = {{1, 2}, };
  float x = __builtin_nanf("");
}
