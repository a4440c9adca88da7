typedef struct {
    float4 position;
    float mass;
    uint flags : 3;
} body;

enum mode { GENTLE, HARSH = 4 };

constant float weights[2][3] = { { 0.25f, 0.5f, 0.25f }, { 1.0f, 2.0f, 1.0f } };

static float4 pull(const body *a, global const body *b, float softening)
{
    float4 delta = b->position - a->position;
    float distance = dot(delta, delta) + softening;
    if (distance < 1e-6f || (b->flags & 1) != 0)
        return (float4)(0.0f, 0.0f, 0.0f, 0.0f);
    return delta * (b->mass / (distance * sqrt(distance)));
}

kernel void attract(global body *bodies, global float4 *forces,
                    const uint count, enum mode mode) {
    size_t id = get_global_id(0);
    body self = bodies[id];
    float4 sum = 0, last;
    for (uint i = 0; i < count; i++) {
        if (i == id) {
            continue;
        } else if (mode == HARSH) {
            last = pull(&self, bodies + i, 0.0f);
        } else {
            last = pull(&self, &bodies[i],
                        weights[0][i % 3]);
        }
        sum += last;
    }
    forces[id] = sum.w > 0 ? sum : -sum;
}

kernel void reduce(global int *values, local int *shared, int operation)
{
    int lane = get_local_id(0), width = (int)get_local_size(0);
    shared[lane] = values[get_global_id(0)];
    do
    {
        width >>= 1;
        barrier(1);
        switch (operation)
        {
        case 0:
            shared[lane] += shared[lane + width];
            break;
        default:
            shared[lane] = max(shared[lane], shared[lane + width]);
        }
    }
    while (width > 1);
    while (lane < sizeof(int) && !shared[lane])
    {
        values[lane++] = 0;
    }
}
