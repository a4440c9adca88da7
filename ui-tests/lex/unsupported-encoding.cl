#include "utf-16.h" //~ E0104
