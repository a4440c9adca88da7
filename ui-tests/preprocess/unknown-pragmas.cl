// options: -Wall
#pragma OPENCL FP_CONTRAT ON //~ W0116
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma nv_unroll
#pragma clang diagnostic error "-Wunknown-pragmas"
#pragma nv_unroll //~ W0116
#pragma clang diagnostic pop

// Accepted: pragmas for editors, and an empty one.
#pragma region helpers
#pragma endregion
#pragma
