//! Warnings about the options.

use crate::diagnostic::rules;

rules! {
    /// A name in `-cl-ext` is not a known feature or extension, but is spelled much like one.
    ///
    /// An unknown name is taken for a vendor's extension. It defines a macro, and turns nothing else on or off.
    MISSPELT_EXTENSION = Warning "W0801" "misspelt-extension",
        bad "// options: -cl-ext=+cl_khr_fp46\nkernel void k() {}",
        good "// options: -cl-ext=+cl_khr_fp64\nkernel void k() {}";

    /// `-cl-ext` turns off a feature that every device of this kind has, so it stays on.
    ///
    /// Only an OpenCL C 3.0 device of the embedded profile, with 32-bit pointers, can lack `__opencl_c_int64`.
    FEATURE_STAYS_ON = Warning "W0802" "feature-stays-on",
        bad "// options: -cl-std=CL3.0 -cl-ext=-__opencl_c_int64\nkernel void k() {}",
        good "// options: -cl-std=CL3.0 -cl-ext=-__opencl_c_int64 --target=spir\nkernel void k() {}";
}
