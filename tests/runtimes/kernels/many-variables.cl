// Each arm sets a variable of its own, which is more phis than the budget allows.
// PoCL's optimiser takes a minute over it, from source too.
// not on: pocl
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define MANY(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4) TEN(F, 5) TEN(F, 6) TEN(F, 7) TEN(F, 8) TEN(F, 9) \
    TEN(F, 10) TEN(F, 11) TEN(F, 12) TEN(F, 13) TEN(F, 14) TEN(F, 15) TEN(F, 16) TEN(F, 17) TEN(F, 18) TEN(F, 19)
#define DECLARE(n) uint v##n = n;
#define ARM(n) if (choice == n) v##n += i; else
#define MIX(n) sum = sum * 31 + v##n;

kernel void many_variables(global ulong *out, global const ulong *in) {
    ROW;
    ulong sum = 0;
    MANY(DECLARE)
    for (int i = 0; i < 60; i++) {
        uint choice = in[i] % 210;
        MANY(ARM) sum++;
    }
    MANY(MIX)
    *out = sum;
}
