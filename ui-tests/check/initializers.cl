struct pair { int first, second; };
constant int source = 1;
constant int folded[] = {source + 1, [4] = sizeof(struct pair), 'a'};
_Static_assert(sizeof folded == 6 * sizeof(int) && folded[4] == 8 && folded[2] == 0, "");
constant int called = get_work_dim(); //~ E0326
constant int many[2] = {1, 2, 3}; //~ W0305
constant int outside[2] = {[2] = 1}; //~ E0325
constant int again[2] = {[0] = 1, [0] = 2}; //~ W0306
constant struct pair named = {.secnod = 1}; //~ E0411
constant struct pair indexed = {[0] = 1}; //~ E0325
constant int bare[2] = 1; //~ E0325
constant char word[2] = "long"; //~ W0305
constant float4 few = {1, 2}; //~ E0413
int function(void) = 1; //~ E0325

struct open { int count, rest[]; };
constant struct open by_order = {1, 2}; //~ E0325
constant struct open by_name = {.rest[2] = 1}; //~ E0325
constant struct { union { int rest[], count; } u; } by_elision = {1}; //~ E0325

constant char enclosed[] = {("abc")};
constant int gaps[] = {1, [3] = 4, [1] = 2, 3};
_Static_assert(sizeof enclosed == 4 && sizeof gaps == 16 && gaps[1] == 2 && gaps[2] == 3 && gaps[3] == 4, "");

// A range repeats the whole part that it designates, and no more.
constant int rows[3][2] = {[0 ... 1] = 1, 2, 3}, cells[2][2] = {[0 ... 1][0] = 1, 2};
_Static_assert(rows[0][1] == 2 && rows[1][1] == 2 && rows[2][0] == 3 && rows[0][0] == 1, "");
_Static_assert(cells[0][1] == 0 && cells[1][1] == 2, "");
