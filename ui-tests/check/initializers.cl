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
