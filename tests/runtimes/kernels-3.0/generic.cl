// Generic pointers, program-scope variables and blocks that are called.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

typedef struct Node { struct Node *next; ulong value; } Node;

global ulong table[4] = {11, 22, 33, 44};
global ulong *global ends[2] = {table, &table[3]};
global struct { int count; global ulong *at; } cursor = {2, table + 1};

static ulong total(const Node *node) {
    ulong sum = 0;
    for (; node; node = node->next) sum = sum * 3 + node->value;
    return sum;
}

static ulong space_of(ulong *p) {
    return 8 + (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);
}

kernel void lists(global ulong *out, global const ulong *in) {
    ROW;
    local Node shared[4];
    Node first = {&shared[get_local_id(0)], in[0]};
    shared[get_local_id(0)] = (Node){0, in[1]};
    out[0] = total(&first);
}

kernel void spaces(global ulong *out, global const ulong *in) {
    ROW;
    out[0] = space_of(out);
    out[1] = *ends[0] + *ends[1] * 100;
    out[2] = cursor.at[cursor.count];
}
