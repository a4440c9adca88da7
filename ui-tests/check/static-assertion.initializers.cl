// Each assertion holds. They test the values that initializers give.
constant int source = 1;
constant int folded[] = {source + 1, [4] = sizeof(long), 'a'};
_Static_assert(folded[0] == 2 && folded[4] == 8 && folded[2] == 0, "");

constant int gaps[] = {1, [3] = 4, [1] = 2, 3};
_Static_assert(sizeof gaps == 16 && gaps[1] == 2 && gaps[2] == 3 && gaps[3] == 4, "");

// A range repeats the whole subobject that it designates, and no more.
constant int rows[3][2] = {[0 ... 1] = 1, 2, 3}, cells[2][2] = {[0 ... 1][0] = 1, 2};
_Static_assert(rows[0][1] == 2 && rows[1][1] == 2 && rows[2][0] == 3 && rows[0][0] == 1, "");
_Static_assert(cells[0][1] == 0 && cells[1][1] == 2, "");

// A subscript of a `void` pointer counts in bytes.
_Static_assert((constant char *)&((constant void *)gaps)[5] - (constant char *)gaps == 5, "");
