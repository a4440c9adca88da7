// clspir: allow-file(W0117)
#define ALL(...) __VA_ARGS__
#define RED(c) c.r /* clspir: allow(opencl-unsupported-rgba) */

float sum(float4 c) {
    float x = c.r; // clspir: allow(opencl-unsupported-rgba) a reason
    x += c.g; //~ W0413
    // clspir: allow(W0413, unused-value)

    // Another comment.
    x += c.b; x;
    /* clspir: allow(W0413) */ x += c.a;
    x += sizeof "// clspir: allow(W0413)" + c.r; //~ W0413
    return x + RED(c);
}
