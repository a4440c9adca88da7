#include <math.h> //~ E0117
