// Each keyword is reported once in a function, and its later uses refer to the declaration.
kernel void variables(global int *p) {
    int local = p[0]; //~ E0205
    int first = 1, global = 2; //~ E0205
    float half = 0.5f; //~ E0205
    int kernel[3] = {1, 2, 3}; //~ E0205
    int default = 4; //~ E0205
    local += first;
    p[local] = (global + 1) * half + kernel[default];
}

void storage_class_as_parameter(global float *kernel, int n) { //~ E0205
    kernel[n] = 0;
}

// This parameter has a qualifier and no name, so its use is the error.
int qualifier_as_parameter(int private) {
    return private * 2; //~ E0205
}

struct sizes { int local[3]; }; //~ E0205

int member(struct sizes s) {
    return s.local[0]; //~ E0205
}

// Here the keywords continue the type, and the name is missing.
void missing_names(void) {
    unsigned int = 1; //~ E0201
    float const = 1; //~ E0201
}

// Accepted: names that only resemble keywords, and `pipe` before OpenCL C 2.0.
int accepted(int local_id, int Global, int pipe) {
    return local_id + Global + pipe;
}

// Accepted, as unknown attributes.
__attribute__((int(4, 1, 1), void)) void attributes(void) {} //~ W0303 W0303
