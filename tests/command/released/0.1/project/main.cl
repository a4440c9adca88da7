// clspir: allow-file(W0413)
#include <h.h>
#include "part.cl"
kernel void m(global int *p, int4 v) {
    int fresh;
    // clspir: allow(unused-variable)
    int allowed;
    if (get_local_id(0) == 0) barrier(CLK_LOCAL_MEM_FENCE);
    p[get_global_id(0)] = v.g + part() + H;
}
