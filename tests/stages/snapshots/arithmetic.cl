int promotions(char a, ushort b, long c) { return a + b - c; }
uint shift(uint x, int count) { return x >> count; }
float within_expression(float a, float b, float c) { return c - a * b; }

float across_statements(float a, float b) {
    float product = a * b;
    return product + b;
}

long difference(global float4 *a, global float4 *b) { return a - b; }
int folded(void) { return (3 << 4) + sizeof(float3); }
