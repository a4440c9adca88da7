// Five kernels that compute far more than they read. Each takes two buffers of 2^20 floats.

kernel void mandelbrot(global float *out, global const float *in) {
    size_t id = get_global_id(0);
    float2 c = (float2)(id % 1024, id / 1024) / 256.0f - (float2)(2.0f, 0.5f), z = 0;
    int round = 0;
    for (; round < 512 && z.x * z.x + z.y * z.y < 4; round++) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    }
    out[id] = round;
}

kernel void bodies(global float4 *out, global const float4 *in) {
    float4 mine = in[get_global_id(0)], pull = 0;
    for (int other = 0; other < 256; other++) {
        float4 way = in[other] - mine;
        float inverse = rsqrt(way.x * way.x + way.y * way.y + way.z * way.z + 0.01f);
        pull += way * (inverse * inverse * inverse);
    }
    out[get_global_id(0)] = pull;
}

kernel void product(global float *out, global const float *in) {
    size_t row = get_global_id(0) / 512, column = get_global_id(0) % 512;
    float sum = 0;
    for (int k = 0; k < 512; k++) {
        sum += in[row * 512 + k] * in[k * 512 + column];
    }
    out[get_global_id(0)] = sum;
}

static void quarter_round(uint *state, int a, int b, int c, int d) {
    state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 16u);
    state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 12u);
    state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 8u);
    state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 7u);
}

kernel void cipher(global uint *out, global const uint *in) {
    uint state[8];
    for (int word = 0; word < 8; word++) {
        state[word] = in[get_global_id(0) + word];
    }
    for (int round = 0; round < 100; round++) {
        quarter_round(state, 0, 2, 4, 6), quarter_round(state, 1, 3, 5, 7);
        quarter_round(state, 0, 3, 4, 7), quarter_round(state, 1, 2, 5, 6);
    }
    out[get_global_id(0)] = state[0] ^ state[7];
}

kernel void series(global float *out, global const float *in) {
    float x = in[get_global_id(0)], sum = 0;
    for (int term = 1; term <= 32; term++) {
        sum += sin(x * term) * exp(-x * term) / term;
    }
    out[get_global_id(0)] = sum;
}
