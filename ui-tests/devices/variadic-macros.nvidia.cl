// options: --device=nvidia
#define REFUSED(...) printf(__VA_ARGS__) //~ W0117
#define TAKEN(arguments...) printf(arguments) //~ W0126
