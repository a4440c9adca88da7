enum { A = ULONG_MAX, B, C }; //~ W0316
enum { D = -1, E = ULONG_MAX }; //~ W0316
enum { F = -1, G = LONG_MAX, H }; //~ W0316

enum { I = LONG_MAX, J };
enum { K = ULONG_MAX, L = 0, M };
enum { N = LONG_MIN, O = LONG_MAX };
