// options: --dialect=khronos
// options: --dialect=clang
// options: --target=spirv64
// options: -mcpu=gfx1030
// options: -mcpu=sm_90
typedef struct { float scale, bias; } Line;
constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__attribute__((reqd_work_group_size(16, 1, 1)))
kernel void k(read_only image2d_t image, Line line, global float *restrict out) {
    local float tile[16];
    size_t id = get_local_id(0);
    tile[id] = read_imagef(image, nearest, (int2)0).x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[15 - id] * line.scale + line.bias;
}
