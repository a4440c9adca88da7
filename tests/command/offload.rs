//! GPU targets on the command line, lists of targets, bundles and depfiles.

use super::{Folder, GOOD};

#[test]
fn a_processor_brings_its_target_and_macros() {
    let folder = Folder::new();
    for (options, source, expected) in [
        ("-mcpu=gfx90a", "__AMDGCN__ __GFX9__ __gfx90a__ __amdgcn_processor__ FP_FAST_FMAF", "1 1 1 \"gfx90a\" 1"),
        ("-mcpu=gfx10-3-generic", "__GFX10__ __gfx10_3_generic__ __AMDGCN_CUMODE__", "1 1 0"),
        ("-mcpu=fiji", "__gfx803__ FP_FAST_FMAF", "1 FP_FAST_FMAF"),
        ("-mcpu=hemlock", "__R600__ __cypress__ cl_khr_local_int32_base_atomics cl_khr_fp64", "1 1 1 cl_khr_fp64"),
        ("-mcpu=sm_90a", "__NVPTX__ __CUDA_ARCH__ __CUDA_ARCH_FEAT_SM90_ALL __SPIR__", "1 900 1 __SPIR__"),
        ("--target=amdgcn-amd-amdhsa-opencl -cl-std=CL3.0", "__opencl_c_images __opencl_c_pipes", "1 1"),
    ] {
        assert_eq!(folder.pipe(source, &format!("build -E -P - {options}")).text().trim(), expected, "{options}");
    }
    let build = |options: &str| folder.run(&format!("build -S good.cl -o - {options}")).text();
    assert_eq!(build("--device=nvidia"), build("--target=nvptx64-nvidia-nvcl"));
}

#[test]
fn contradictions_are_refused() {
    let folder = Folder::new();
    for (options, words) in [
        ("-mcpu=gfx1003", "unknown processor `gfx1003`"),
        ("--target=r600 -mcpu=sm_90", "`sm_90` is not a processor of `r600`"),
        ("--target=r600 -cl-std=CL2.0", "which `r600` does not support"),
        ("--target=r600 -cl-std=CL3.0 -cl-ext=+__opencl_c_generic_address_space", "`r600` does not support"),
        ("-mcpu=tahiti -cl-std=CL2.0", "which `gfx600` does not support"),
        ("--target=nvptx64 --runtime=hip", "is for `amdgcn`"),
        ("--target=amdgcn --dialect=khronos", "no `khronos` dialect"),
        ("-mcpu=gfx9-generic -mcode-object-version=5", "needs code object version 6"),
        ("--offload=spriv64", "did you mean `spirv64`?"),
        ("--offload=spir --no-offload=spir", "leaves no target"),
        ("--offload=spir --target=spir64", "both choose"),
        ("--offload=spir -mcpu=sm_90", "no entry"),
        ("--offload=spir,sm_90 --spirv-version=1.2", "is for SPIR-V"),
        ("--offload=spir -o -", "one file for each target"),
        ("-MD -o -", "`-MF`"),
        ("-MF ./good.bc", "the same file"),
        ("-MF good.cl", "it is the input"),
        ("-MP", "add `-MD`"),
    ] {
        folder.run(&format!("build good.cl {options}")).says(2, words);
    }
    folder.run("check good.cl --offload=spir").bytes();
    assert_eq!(folder.listing(), "bad.cl good.cl");
}

#[test]
fn each_entry_gets_a_file_and_the_options_that_suit_it() {
    let folder = Folder::new();
    let lists = "--offload=spirv64,amdgcn-amd-amdhsa,r600 --offload=sm_90,gfx1030 --no-offload=r600";
    folder.run(&format!("build good.cl {lists} -mcpu=gfx1030 --spirv-version=1.3 -mcode-object-version=5")).bytes();
    assert_eq!(folder.listing(), "bad.cl good-gfx1030.bc good-sm_90.bc good-spirv64.spv good.cl");
    for (file, options) in [
        ("good-gfx1030.bc", "-mcpu=gfx1030 -mcode-object-version=5"),
        ("good-sm_90.bc", "-mcpu=sm_90"),
        ("good-spirv64.spv", "--target=spirv64 --spirv-version=1.3"),
    ] {
        assert_eq!(folder.read(file), folder.run(&format!("build good.cl -o - {options}")).bytes());
    }
}

#[test]
fn one_failure_leaves_everything_as_it_was() {
    let folder = Folder::new();
    folder.write("k.cl", "#warning once\n#ifdef __NVPTX__\n#error no\n#endif\n").write("k-spir.bc", "old");
    for more in ["", "--bundle"] {
        let ran = folder.run(&format!("build k.cl --format=short -MD --offload=spir,sm_90,spirv32 {more}"));
        assert_eq!(ran.says(1, "nothing is written for `k.cl` targeting `sm_90`").stderr.matches("once").count(), 1);
    }
    folder.write("k.cl", GOOD).run("build k.cl --offload=spir,sm_90 -MF absent/k.d").says(2, "cannot write");
    assert_eq!((folder.listing().as_str(), folder.read("k-spir.bc")), ("bad.cl good.cl k-spir.bc k.cl", b"old".into()));
}

#[test]
fn a_depfile_lists_each_real_file_once() {
    let folder = Folder::new();
    folder.write("k.cl", "#include \"a b#$.h\"\n#include \"a b#$.h\"\nint f() { return CHAR_BIT; }\n");
    folder.write("a b#$.h", "").write("first.h", "");
    folder.run("build k.cl -MD -MP -DX -include first.h --offload=spir,sm_90").bytes();
    let expected = "k-spir.bc k-sm_90.bc: \\\n  k.cl \\\n  first.h \\\n  a\\ b\\#$$.h\nfirst.h:\na\\ b\\#$$.h:\n";
    assert_eq!(String::from_utf8(folder.read("k.d")).unwrap(), expected);
    assert_eq!(folder.pipe(GOOD, "build - -o k.bc -MF - -MTrule").text(), "rule:\n");
}

#[test]
fn a_depfile_lists_what_has_include_finds() {
    let folder = Folder::new();
    folder.write("k.cl", "#if __has_include(\"found.h\") && !__has_include(\"absent.h\")\n#endif\n");
    let rule = folder.write("found.h", "").run("build k.cl -o k.bc -MF -").text();
    assert_eq!(rule, "k.bc: \\\n  k.cl \\\n  found.h\n");
}

#[test]
fn output_does_not_depend_on_the_folder() {
    let build = |is_absolute: bool| {
        let folder = Folder::new();
        folder.write("k.cl", "kernel void k() { printf(__FILE__); }");
        let mut command = folder.command("build -g -w --offload=spir,spirv64,gfx1030,r600,sm_90 --bundle -o -");
        match is_absolute {
            true => command.arg(folder.path("k.cl")).arg(format!("-ffile-prefix-map={}=", folder.path("").display())),
            false => command.arg("k.cl"),
        };
        super::Ran::from(command.output().unwrap()).bytes()
    };
    assert!(build(false) == build(false) && build(true) == build(false));
}
