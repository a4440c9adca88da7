// Calls the C interface from several threads, with valid and invalid input.
#undef NDEBUG
#include <assert.h>
#include <clspir.h>
#include <pthread.h>
#include <string.h>

static const clspir_file header = {"pair.h", "typedef struct { float3 a; int b; } Pair; trailing", 41};
static const clspir_file sources[] = {
    {"first.cl", "#include \"pair.h\"\n", 0},
    {"second.cl", "__attribute__((reqd_work_group_size(N, 1, 1))) kernel void k(Pair pair) { local int t[N]; *t = 1; }", 0},
};

static void expect(clspir_result *result, clspir_status status, const char *words) {
    assert(result->status == status && strstr(result->log, words));
    assert(!result->binary && !result->binary_size && !result->kernel_count);
    clspir_free(result);
}

static void *run(void *unused) {
    clspir_result *built = clspir_build("-D N=4 --target=spirv64 -cl-denorms-are-zero", sources, 2, &header, 1);
    assert(built->status == CLSPIR_SUCCESS && !*built->log);
    assert(built->binary_size > 20 && !memcmp(built->binary, "\x03\x02\x23\x07", 4));
    assert(!strcmp(built->load_options, "-cl-denorms-are-zero") && strstr(built->info, "\"offset\":16"));
    const clspir_kernel *kernel = built->kernels;
    assert(built->kernel_count == 1 && !strcmp(kernel->name, "k") && kernel->argument_count == 1);
    assert(kernel->local_memory == 16 && kernel->required_work_group_size[0] == 4);
    assert(!strcmp(kernel->arguments->type_name, "Pair") && kernel->arguments->size == 32);
    clspir_free(built);

    clspir_result *checked = clspir_check("-D N=4", sources, 2, &header, 1);
    assert(checked->status == CLSPIR_SUCCESS && !checked->binary && checked->kernel_count == 1);
    clspir_free(checked);

    const clspir_file on_disk = {"a.cl", "#include <factor.h>\nint x = FACTOR missing;", 0}, no_text = {"a.cl", NULL, 0};
    expect(clspir_check("-I examples/kernels", &on_disk, 1, NULL, 0), CLSPIR_INVALID_SOURCE, "a.cl:2:");
    const clspir_file two_errors = {"a.cl", "void f(void) { a; } void g(void) { b; }", 0};
    expect(clspir_check("-ferror-limit=1", &two_errors, 1, NULL, 0), CLSPIR_INVALID_SOURCE, "stopped at the error limit");
    expect(clspir_build(NULL, sources, 2, NULL, 0), CLSPIR_INVALID_SOURCE, "pair.h");
    expect(clspir_build("--no-such-option", sources, 2, NULL, 0), CLSPIR_INVALID_OPTIONS, "--no-such-option");
    expect(clspir_build("\xff", sources, 2, NULL, 0), CLSPIR_INVALID_OPTIONS, "UTF-8");
    expect(clspir_build("", NULL, 0, NULL, 0), CLSPIR_INVALID_OPTIONS, "no source");
    expect(clspir_build("", NULL, 1, NULL, 0), CLSPIR_INVALID_OPTIONS, "null pointer");
    expect(clspir_build("", &no_text, 1, NULL, 0), CLSPIR_INVALID_OPTIONS, "null pointer");
    clspir_free(NULL);
    return unused;
}

int main(void) {
    assert(strchr(clspir_version(), '.'));
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert(!pthread_create(&threads[i], NULL, run, NULL));
    for (int i = 0; i < 4; i++) assert(!pthread_join(threads[i], NULL));
    return 0;
}
