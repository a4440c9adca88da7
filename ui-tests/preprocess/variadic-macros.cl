#define LOG(...) printf(__VA_ARGS__) //~ W0117
#define NAMED(arguments...) printf(arguments) //~ W0126
