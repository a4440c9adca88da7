struct pair { int first, second; };
constant int again[2] = {[0] = 1, [0] = 2}; //~ W0306
constant struct pair pair = {1, .first = 2}; //~ W0306
constant union { int a; float b; } either = {.a = 1, .b = 2}; //~ W0306

// Accepted.
constant struct pair pairs[] = {[0].second = 1, [0].first = 2};
