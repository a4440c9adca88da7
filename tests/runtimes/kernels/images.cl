// Images and samplers.
// arguments: image
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static uint pixel(read_only image2d_t image, sampler_t sampler, int2 at) {
    return as_uint(convert_uchar4(read_imageui(image, sampler, at)));
}

kernel void samplers(global ulong *out, global const ulong *in, read_only image2d_t image) {
    ROW;
    const sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int2 at = as_int2(in[0]) & 15;
    *out++ = pixel(image, clamped, at);
    *out++ = pixel(image, bordered, at);
    *out++ = read_imageui(image, at & 7).y;
    *out++ = get_image_width(image);
}
