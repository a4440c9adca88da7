// options: -cl-std=CL1.0
kernel void three(float3 v) {} //~ W0308
kernel void line(image1d_t a) {} //~ W0308
kernel void layers(image2d_array_t a) {} //~ W0308

// Accepted.
kernel void old(image2d_t plane, image3d_t solid, float4 v) {}
