int branches(int a, int b) {
    if (a > 0 && b > 0)
        return a;
    return b ? a / b : -1;
}

int loop(global const int *p, int n) {
    int sum = 0;
    #pragma unroll 4
    for (int i = 0; i < n; i++) {
        if (p[i] < 0)
            continue;
        sum += p[i];
    }
    return sum;
}

int cases(int x) {
    switch (x) {
    case 1: x = 5;
    case 2: return x;
    case 100 ... 200: goto done;
    }
    x = 0;
done:
    return x;
}
