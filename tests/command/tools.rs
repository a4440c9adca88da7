//! What other programs make of the output: LLVM with the vendors' libraries, the offload bundler, and build systems.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use super::{Folder, Ran};

const CLSPIR: &str = env!("CARGO_BIN_EXE_clspir");
const ROCM: &str = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";
const LIBCLC: &str = "/usr/lib/clc/nvptx64--nvidiacl.bc";

/// Each kernel file that the runtimes run.
fn kernels() -> impl Iterator<Item = String> {
    fs::read_dir("tests/runtimes/kernels").unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
}

#[track_caller]
fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let said = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes)).concat();
    assert!(output.status.success(), "{command:?}: {said}");
    output.stdout
}

impl Folder {
    #[track_caller]
    pub fn tool(&self, line: &str) -> String {
        let words: Vec<_> = line.split_whitespace().collect();
        String::from_utf8(succeed(Command::new(words[0]).args(&words[1..]).current_dir(&self.0))).unwrap()
    }

    /// A copy of the examples, in a folder whose name needs escaping.
    fn with_examples() -> Self {
        let folder = Self::new();
        let files =
            "cmake/CMakeLists.txt embed/Cargo.toml embed/build.rs embed/src/main.rs kernels/scale.cl kernels/factor.h";
        for file in files.split(' ').map(|file| format!("examples/{file}")).chain(["cmake/Clspir.cmake".into()]) {
            folder.write(&format!("a b/{file}"), fs::read(file).unwrap());
        }
        folder
    }

    /// `build` must bring `output` up to date after a change of the header, and otherwise leave it alone.
    fn expect_rebuilds(&self, build: impl Fn(), output: impl Fn() -> std::path::PathBuf) {
        let stamp = || fs::metadata(output()).unwrap().modified().unwrap();
        let by_hand = || succeed(self.command("build --target=spirv64 -o -").arg("a b/examples/kernels/scale.cl"));
        build();
        let (first, built) = (fs::read(output()).unwrap(), stamp());
        build();
        assert!(first == by_hand() && stamp() == built);
        let header = "a b/examples/kernels/factor.h";
        self.write(header, "#define FACTOR 3\n");
        // The file system's own clock is too coarse to tell this write from the build.
        File::options().write(true).open(self.path(header)).unwrap().set_modified(SystemTime::now()).unwrap();
        build();
        assert!(fs::read(output()).unwrap() == by_hand() && first != by_hand());
    }
}

#[test]
fn llvm_reads_one_module_from_bitcode_and_text() {
    let folder = Folder::new();
    let assembly = "kernel void a(global int *p) { asm(\"\" : \"+r\"(p[0]), \"=r\"(p[1]) : \"n\"(1) : \"memory\"); }";
    for source in kernels().chain([assembly.into()]) {
        for form in ["", "-S"] {
            let options = "-w -cl-ext=+cl_khr_fp64 --offload=gfx1030,cypress,sm_90";
            folder.write("k.cl", &source).run(&format!("build k.cl {options} {form}")).bytes();
        }
        for processor in ["gfx1030", "cypress", "sm_90"] {
            let [binary, text] = ["bc", "ll"].map(|form| {
                let read = folder.tool(&format!("opt-22 -S -passes=verify,strip k-{processor}.{form}"));
                read[read.find("target datalayout").unwrap()..].to_owned()
            });
            assert!(binary == text, "{}", diffy::create_patch(&binary, &text));
        }
    }
}

#[test]
fn amdgcn_built_ins_become_their_instructions() {
    let calls = [
        ("alignbit(x, p[1], p[2])", "v_alignbit_b32"),
        ("alignbyte(x, p[1], p[2])", "v_alignbyte_b32"),
        ("sbfe(x, p[1], 3)", "v_bfe_i32"),
        ("ubfe(x, p[1], 3)", "v_bfe_u32"),
        ("perm(x, p[1], p[2])", "v_perm_b32"),
        ("mbcnt_lo(x, 0)", "v_mbcnt_lo_u32_b32"),
        ("mbcnt_hi(x, 0)", "v_mbcnt_hi_u32_b32"),
        ("readfirstlane(x)", "v_readfirstlane_b32"),
        ("readlane(x, 3)", "v_readlane_b32"),
        ("ds_bpermute(4, x)", "ds_bpermute_b32"),
        ("ds_permute(4, x)", "ds_permute_b32"),
        ("ds_swizzle(x, 8 + 16)", "swizzle(BROADCAST,8,0)"),
        ("mov_dpp(x, 0x1b, 0xf, 0xf, 2)", "quad_perm:[3,2,1,0] row_mask:0xf bank_mask:0xf bound_ctrl:1"),
        ("s_sleep(sizeof x), 0", "s_sleep 4"),
    ];
    let function =
        |(index, (call, _))| format!("int f{index}(int x, global int *p) {{ return __builtin_amdgcn_{call}; }}\n");
    let folder = Folder::new();
    folder.write("k.cl", String::from_iter(calls.into_iter().enumerate().map(function)));
    folder.run("build k.cl --device=amd").bytes();
    let assembly = folder.tool("llc-22 -mcpu=gfx1100 k.bc -o -");
    for (call, instruction) in calls {
        assert!(assembly.contains(instruction), "{call}: {assembly}");
    }
}

#[test]
fn amdgcn_becomes_a_code_object() {
    let folder = Folder::new();
    let libraries = "opencl ocml ockl oclc_isa_version_1030 oclc_abi_version_500 oclc_wavefrontsize64_off \
                     oclc_correctly_rounded_sqrt_off oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off";
    let libraries: String = libraries.split(' ').map(|name| format!(" {ROCM}/{name}.bc")).collect();
    folder.write(
        "k.cl",
        "struct S { float x; int n[5]; };
         kernel void k(global float *p, struct S s, local float *shared) {
             shared[get_local_id(0)] = sin(s.x);
             barrier(CLK_LOCAL_MEM_FENCE);
             asm(\"v_mul_f32 %0, %0, %1\" : \"+v\"(*p) : \"v\"(shared[s.n[4]]));
             printf(\"%f %s %v2hld\\n\", *p, s.n[0] ? \"yes\" : \"no\", (int2)(1, s.n[1]));
         }",
    );
    for (runtime, argument) in [("opencl", "hidden_printf_buffer"), ("hip", "hidden_hostcall_buffer")] {
        folder.run(&format!("build k.cl -mcpu=gfx1030 -mcode-object-version=5 --runtime={runtime}")).bytes();
        folder.tool("opt-22 -passes=amdgpu-printf-runtime-binding k.bc -o bound.bc");
        folder.tool(&format!("llvm-link-22 --only-needed --internalize bound.bc {libraries} -o linked.bc"));
        folder.tool("opt-22 -O2 -mcpu=gfx1030 linked.bc -o optimised.bc");
        folder.tool("llc-22 -mcpu=gfx1030 -filetype=obj optimised.bc -o k.o");
        folder.tool("ld.lld-22 -shared --no-undefined k.o -o k.hsaco");
        let notes = folder.tool("llvm-readelf-22 --notes k.hsaco");
        assert!([argument, "by_value", "k.kd"].iter().all(|word| notes.contains(word)), "{notes}");
    }
}

#[test]
fn nvptx_becomes_ptx() {
    let folder = Folder::new();
    folder
        .write("k.cl", fs::read("tests/runtimes/kernels/groups.cl").unwrap())
        .run("build -w k.cl -mcpu=sm_90")
        .bytes();
    folder.tool(&format!("llvm-link-22 --only-needed --internalize k.bc {LIBCLC} -o linked.bc"));
    let ptx = folder.tool("llc-22 -mcpu=sm_90 -mattr=+ptx80 linked.bc -o -");
    assert!(ptx.contains(".ptr .shared .align 8 reduction_param_2") && !ptx.contains(".extern"), "{ptx}");
}

#[test]
fn the_bundler_lists_and_unbundles() {
    let folder = Folder::new();
    let entries = [
        ("--target=spirv64", "hip-spirv64----generic"),
        ("--target=spir", "hip-spir----generic"),
        ("-mcpu=gfx1030", "hip-amdgcn-amd-amdhsa--gfx1030"),
        ("-mcpu=cypress", "hip-r600----cypress"),
        ("-mcpu=sm_90", "hip-nvptx64-nvidia-nvcl--sm_90"),
    ];
    folder.run("build good.cl --bundle --offload=spirv64,spir,gfx1030,cypress,sm_90").bytes();
    let bundler = |action: &str| folder.tool(&format!("clang-offload-bundler-22 -type=bc -input=good.bundle {action}"));
    let listing = bundler("-list");
    assert_eq!(listing.lines().count(), entries.len());
    for (options, id) in entries {
        assert!(listing.lines().any(|line| line == id), "{listing}");
        bundler(&format!("-unbundle -targets={id} -output=part"));
        assert!(folder.read("part") == folder.run(&format!("build good.cl -o - {options}")).bytes(), "{id}");
    }
}

#[test]
fn cmake_rebuilds_after_a_header_changes() {
    for (generator, output) in ["Ninja", "Unix Makefiles"].into_iter().flat_map(|it| [(it, "out"), (it, "out/kernels")])
    {
        let folder = Folder::with_examples();
        let mut configure = Command::new("cmake");
        configure.args(["-G", generator, "-S", "a b/examples/cmake", "-B", "out", &format!("-DCLSPIR={CLSPIR}")]);
        succeed(configure.current_dir(&folder.0));
        folder.expect_rebuilds(|| _ = folder.tool("cmake --build out"), || folder.path(output).join("scale.spv"));
        folder.write("a b/examples/kernels/added.cl", super::GOOD);
        File::open(folder.path("a b/examples/kernels")).unwrap().set_modified(SystemTime::now()).unwrap();
        folder.tool("cmake --build out");
        assert!(folder.path("out/kernels/added.spv").exists());
        fs::remove_file(folder.path("out/scale.h")).unwrap();
        folder.tool("cmake --build out");
        assert!(folder.path("out/scale.h").exists());
        assert!(folder.read("out/gpus/scale.bundle").starts_with(b"__CLANG_OFFLOAD_BUNDLE__"));
    }
}

#[test]
fn cargo_rebuilds_after_a_header_changes() {
    let folder = Folder::with_examples();
    let embedded = folder.path("embedded.spv");
    let program = folder.path("out/debug/embed").with_extension(std::env::consts::EXE_EXTENSION);
    let build = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--offline", "--target-dir"]).arg(folder.path("out")).env("CLSPIR", CLSPIR);
        succeed(cargo.current_dir(folder.path("a b/examples/embed")));
        fs::write(&embedded, succeed(&mut Command::new(&program))).unwrap();
        copy_stamp(&program, &embedded);
    };
    folder.expect_rebuilds(build, || embedded.clone());
}

fn copy_stamp(from: &Path, to: &Path) {
    File::options()
        .write(true)
        .open(to)
        .unwrap()
        .set_modified(fs::metadata(from).unwrap().modified().unwrap())
        .unwrap();
}

#[test]
fn the_conformance_suite_can_call_the_wrapper() {
    let folder = Folder::new();
    folder.write("a b.cl", "kernel void k(global int *p) { *p = VALUE; }").write("clspir.toml", "not read");
    let call = |device: &str, bits: u32, mode: &str| -> Ran {
        folder.write("info.txt", format!("# A comment\nCL_DEVICE_ADDRESS_BITS={bits}\nCL_DEVICE_NAME=\"a=b\"\n"));
        let mut wrapper = Command::new(fs::canonicalize("examples/cts/cl_offline_compiler").unwrap());
        wrapper.current_dir(&folder.0).env("CLSPIR", CLSPIR).env("CLSPIR_DEVICE", device);
        wrapper.args([mode, "--source=a b.cl", "--output=out", "--cl-device-info=info.txt", "--", "-DVALUE=1 + 2"]);
        wrapper.output().unwrap().into()
    };
    for (device, bits) in [("rusticl", 64), ("embedded", 32)] {
        call(device, bits, "--mode=spir-v").bytes();
        let mut direct = folder.command(&format!("build --no-config --device={device} --target=spirv{bits} -o -"));
        assert!(folder.read("out") == succeed(direct.args(["-DVALUE=1 + 2", "a b.cl"])));
    }
    call("", 64, "--mode=spir-v").says(2, "set CLSPIR_DEVICE");
    call("rusticl", 64, "--mode=binary").says(2, "unknown argument --mode=binary");
}
