#include <utf-16.h> //~ E0117
nothing after it is checked
