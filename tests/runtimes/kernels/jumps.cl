// Variables across every kind of jump, and barriers in helpers.
#define ROW out += get_global_id(0) * 64, in += get_global_id(0) * 64

kernel void switch_into_loop(global ulong *out, global const ulong *in) {
    ROW;
    ulong sum = 0;
    int count = in[0] % 23 + 1, rounds = (count + 3) / 4;
    switch (count % 4) {
        do {
        case 0: sum += *in++;
        case 3: sum ^= *in++;
        case 2: sum *= 3;
        case 1: sum -= rounds;
        } while (--rounds > 0);
    }
    *out = sum;
}

kernel void two_entries(global ulong *out, global const ulong *in) {
    ROW;
    uint a = in[0], b = in[1], left = 9;
    if (in[2] & 16) goto second;
first:
    a = a * 3 + b;
    if (0) {
    hidden:
        b ^= 0x55;
        goto second;
    }
    if (a & 4) goto hidden;
second:
    b += a >> 3;
    if (left--) goto first;
    out[0] = a, out[1] = b;
}

kernel void ranges(global ulong *out, global const ulong *in) {
    ROW;
    for (int i = 0; i < 48; i++) {
        switch ((int)in[i] >> i % 32) {
        case INT_MIN ... -100000: out[i] = 1; break;
        case -40 ... 3: out[i] = 2; continue;
        case 4 ... 9: out[i] = 3;
        default: out[i] += 4; break;
        case 1000 ... INT_MAX: out[i] = 5;
        }
        out[i] *= 10;
    }
}

kernel void jumps_out_of_expressions(global ulong *out, global const ulong *in) {
    ROW;
    ulong sum = 0;
    int i = 0;
    while (1) {
        sum += i++ + ({ if (in[i] & 2) continue; if (i > 20) break; in[i] & 8 && in[i] & 64 ? sum : 7; });
        if (i > 40) break;
    }
    out[0] = sum, out[1] = i;
}

kernel void jumps_out_of_clauses(global ulong *out, global const ulong *in) {
    ROW;
    for (int round = 0; round < 2; round++) {
        int i = round;
        while (({ if (++i < 3) continue; if (in[i] & 8) break; i < 9; })) out[0] += i;
        do out[1] += i; while (({ if (++i < 12) continue; if (in[i] & 8) break; i < 20; }));
        for (; i < 30; ({ if (++i < 22) continue; if (in[i] & 8) break; })) out[2] += i;
        for (; ({ if (++i < 33) continue; i < 40; }); out[3]++) out[4] += i;
        out[5] = out[5] * 100 + i;
    }
}

ulong pass_on(local ulong *shared, ulong value) {
    shared[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = shared[(get_local_id(0) + 1) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

// The tests before and after the call tempt an optimiser to make a copy of it for each outcome.
kernel void barrier_between_twin_tests(global ulong *out, global const ulong *in) {
    ROW;
    local ulong shared[4];
    bool is_odd = get_local_id(0) & 1;
    ulong value = in[0];
    for (int round = 0; round < 5; round++) {
        if (is_odd) out[round] = value += in[1];
        value = pass_on(shared, value);
        if (is_odd) out[round + 8] = value ^= in[2];
    }
    out[16] = value;
}
