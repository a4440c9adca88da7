// Accepted: a header beside this file, one that other compilers need, and one that is tested for first.
#include "empty.h"
#include <opencl-c.h>
#if __has_include("absent.h")
#include "absent.h"
#endif

#include <empty.h> //~ E0117
nothing after it is checked
