struct flags { uint seen : 1; }; //~ E0317
struct padding { uint a, : 3; }; //~ E0317
struct open { int rest[]; int last; }; //~ E0317

// Accepted.
struct header { int count, rest[]; };
struct anonymous { union { int a; float b; }; };
