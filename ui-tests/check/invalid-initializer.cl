struct pair { int first, second; };
constant int unset; //~ E0325
constant int outside[2] = {[2] = 1}; //~ E0325
constant struct pair indexed = {[0] = 1}; //~ E0325
constant int named[2] = {.first = 1}; //~ E0325
constant int bare[2] = 1; //~ E0325
int function(void) = 1; //~ E0325

struct open { int count, rest[]; };
// Unlike clang: a flexible array member is never initialized.
constant struct open by_order = {1, 2}; //~ E0325
constant struct open by_name = {.rest[2] = 1}; //~ E0325
constant struct { union { int rest[], count; } u; } by_elision = {1}; //~ E0325

kernel void k(void) {
  local int total = 0; //~ E0325
  extern constant int elsewhere = 1; //~ E0325
}

// Accepted.
constant int source = 1;
constant int folded[] = {source + 1, [4] = sizeof(struct pair), 'a'};
_Static_assert(sizeof folded == 6 * sizeof(int), "");
constant char enclosed[] = {("abc")};
constant struct pair elided[] = {1, 2, 3, [2].second = 4};
_Static_assert(sizeof enclosed == 4 && sizeof elided == 3 * sizeof(struct pair), "");
