//! `--device` and `clspir info`.

use std::collections::BTreeSet;

use clspir::Compiler;
use clspir::internals::driver::rules;
use clspir::internals::target::Device;
use serde_json::{Value, json};

use crate::{BITCODE, Folder, GOOD};

const NAMES: [&str; 8] =
    ["minimal-1.2", "minimal-3.0", "embedded", "nvidia", "intel-cpu", "pocl", "pocl-3", "oclgrind"];

/// A device as clinfo prints it, with one key for all its versions.
const GPU: &str = r#"{
    "CL_DEVICE_NAME": "Small GPU", "CL_DEVICE_VERSION": "OpenCL 3.0 Acme", "CL_DEVICE_PROFILE": "FULL_PROFILE",
    "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2", "CL_DEVICE_OPENCL_C_ALL_VERSIONS": {
        "OpenCL C": {"version": "1.1.0"}, "OpenCL C": {"version": "1.2.0"}, "OpenCL C": {"version": "3.0.0"}},
    "CL_DEVICE_OPENCL_C_FEATURES": {"__opencl_c_subgroups": {"version": "3.0.0"}},
    "CL_DEVICE_EXTENSIONS": "cl_khr_fp64  cl_khr_3d_image_writes cl_acme_turbo", "CL_DEVICE_IL_VERSION": "SPIR-V_1.0 SPIR-V_1.2",
    "CL_DEVICE_ADDRESS_BITS": 32, "CL_DEVICE_IMAGE_SUPPORT": false, "CL_DEVICE_LOCAL_MEM_SIZE": 100,
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 65536, "CL_DEVICE_MAX_CONSTANT_ARGS": 8,
    "CL_DEVICE_MAX_PARAMETER_SIZE": 1024, "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256
}"#;

fn report(platforms: &[&str]) -> String {
    let platforms: Vec<_> = platforms.iter().map(|device| format!(r#"{{"online": [{device}]}}"#)).collect();
    format!(r#"{{"platforms": [], "devices": [{}]}}"#, platforms.join(","))
}

fn expand(folder: &Folder, options: &str, text: &str) -> String {
    folder.pipe(text, &format!("build -E -P {options} -")).text().trim().to_owned()
}

#[test]
fn a_device_gives_the_version_width_and_macros() {
    let folder = Folder::new();
    let probe = "__OPENCL_C_VERSION__ __OPENCL_VERSION__ __POINTER_WIDTH__ __IMAGE_SUPPORT__ __opencl_c_fp64";
    for (options, expected) in [
        ("--device=minimal-1.2", "120 120 64 __IMAGE_SUPPORT__ __opencl_c_fp64"),
        ("--device=minimal-1.2 -cl-ext=+__opencl_c_images --target=spir", "120 120 32 1 __opencl_c_fp64"),
        ("--device=minimal-3.0", "300 300 64 __IMAGE_SUPPORT__ __opencl_c_fp64"),
        ("--device=embedded", "120 300 32 __IMAGE_SUPPORT__ __opencl_c_fp64"),
        ("--device intel-cpu", "120 310 64 1 __opencl_c_fp64"),
        ("--device=oclgrind -cl-std=CL3.0", "300 120 64 1 1"),
    ] {
        assert_eq!(expand(&folder, options, probe), expected, "{options}");
    }
    assert_eq!(expand(&folder, "--device=nvidia", "__NV_CL_C_VERSION cl_nv_pragma_unroll __SPIR__"), "120 1 __SPIR__");
    assert_eq!(expand(&folder, "--device=embedded", "__EMBEDDED_PROFILE__"), "1");
}

#[test]
fn each_device_is_valid_in_each_of_its_versions_and_refuses_real_rules() {
    for device in Device::built_in_names().filter_map(Device::built_in) {
        for version in device.versions.iter() {
            let compiler = Compiler::new(&format!("--device={} -cl-std=CL{version}", device.name)).unwrap();
            assert_eq!(compiler.check("a.cl", GOOD).unwrap().findings, []);
        }
        assert!(
            device.driver.refuses.iter().all(|&name| rules().any(|rule| [rule.name, rule.code].contains(&name))),
            "{}",
            device.name
        );
    }
}

#[test]
fn what_a_device_refuses_is_an_error_there() {
    let folder = Folder::new();
    folder.write("a.cl", "int f(int n) { return n ? n * f(n - 1) : 1; }\nkernel void k(global int *p) { *p = f(*p); }");
    for (device, status) in NAMES.into_iter().zip([1, 1, 1, 0, 1, 1, 0, 0]) {
        folder.run(&format!("check --device={device} a.cl")).says(status, "L0301");
    }
    folder.run("build -w --device=pocl a.cl").says(1, "compiler rejects this");
    folder.run("check --device=pocl -Wno-error=recursion a.cl").says(0, "warning[L0301]");
}

#[test]
fn a_build_is_what_the_device_loads() {
    let folder = Folder::new();
    let build = |options: &str| folder.run(&format!("build good.cl -o - {options}"));
    let module = |options: &str| {
        let note = "clspir: note: pass `-cl-std=CL2.0` to `clBuildProgram` when loading `out`\n";
        let ran = folder.run(&format!("build good.cl -o out {options}"));
        assert_eq!((ran.status, &*ran.stderr), (Some(0), if options.contains("CL2.0") { note } else { "" }));
        folder.read("out")
    };
    assert!(module("--device=intel-cpu").starts_with(BITCODE));
    for (device, same) in [
        ("intel-cpu", "--target=spir64"),
        ("intel-cpu -cl-std=CL2.0", "--target=spirv64 --spirv-version=1.4 -cl-std=CL2.0"),
        ("pocl", "--target=spirv64 --spirv-version=1.4"),
        ("pocl-3", "--dialect=clang"),
        ("oclgrind", "--dialect=clang"),
        ("embedded", "--target=spir"),
        ("amd", "-mcpu=gfx1100"),
        ("amd -mcpu=gfx906", "-mcpu=gfx906"),
        ("mali", "--target=spirv64 --spirv-version=1.0"),
    ] {
        assert_eq!(module(&format!("--device={device}")), module(same), "{device}");
    }
    for (options, words) in [
        ("--device=pocl --target=spirv32", "`spirv32` has 32-bit addresses, and the device `pocl` has 64-bit ones"),
        ("--device=pocl --target=spir64", "does not load `spir64`"),
        ("--device=pocl --spirv-version=1.5", "does not load SPIR-V 1.5"),
        ("--device=pocl-3 --dialect=khronos", "does not load the `khronos` dialect"),
        ("--device=nvidia --target=spirv64", "nvptx64-nvidia-nvcl"),
        ("--device=nvidia -cl-std=CL2.0", "does not have OpenCL C 2.0"),
        ("--device=apple", "give it the source"),
        ("--device=pocl --device=oclgrind", "pick one with `--device`"),
        ("--device=nvida", "unknown device `nvida`"),
    ] {
        build(options).says(2, words);
    }
}

#[test]
fn clinfo_describes_a_device() {
    let folder = Folder::new();
    folder.write("gpu.json", format!("\u{feff}{}", report(&[GPU])));
    let probe = "__opencl_c_fp64 __opencl_c_subgroups cl_acme_turbo cl_khr_3d_image_writes __POINTER_WIDTH__";
    assert_eq!(expand(&folder, "--device=gpu.json -cl-std=CL3.0", probe), "1 1 1 cl_khr_3d_image_writes 32");
    assert_eq!(expand(&folder, "--device=gpu.json", "__OPENCL_C_VERSION__"), "120");
    let built = folder.run("build good.cl -o - --device=gpu.json").bytes();
    assert_eq!(built, folder.run("build good.cl -o - --target=spirv32 --spirv-version=1.2").bytes());

    let tile = "kernel void k() { local char tile[101]; tile[0] = 0; }";
    folder.pipe(tile, "check --device=gpu.json -").says(1, "uses 101 bytes of local memory, and the device has 100");
    assert!(Compiler::for_device("", report(&[GPU])).unwrap().check("a.cl", tile).unwrap().has_errors());
}

/// What `device` makes of the macros and limits that `GPU` sets.
fn summary(folder: &Folder, device: &str) -> String {
    let probe = "__opencl_c_fp64 __opencl_c_subgroups cl_acme_turbo __IMAGE_SUPPORT__ __POINTER_WIDTH__";
    let info = folder.run(&format!("info --device={device} good.cl")).text().replace(device, "");
    let built = folder.run(&format!("build --device={device} good.cl -S -o -")).text();
    expand(folder, &format!("--device={device} -cl-std=CL3.0"), probe) + &info + &built
}

#[test]
fn each_format_of_clinfo_gives_the_same_device() {
    let text = "Version: 4.6
  Platform Extensions with Version   cl_khr_icd   0x400000 (1.0.0)
                                     cl_khr_fp16  0x400000 (1.0.0)
  Device Name                        Small GPU
  Device Version                     OpenCL 3.0 Acme
  Device OpenCL C Version            OpenCL C 1.2
  Device OpenCL C all versions       OpenCL C     0x401000 (1.1.0)
                                     OpenCL C     0x402000 (1.2.0)
                                     OpenCL C     0xc00000 (3.0.0)
  Device OpenCL C features           __opencl_c_int64       0xc00000 (3.0.0)
                                     __opencl_c_subgroups   0xc00000 (3.0.0)
  Device Profile                     FULL_PROFILE
  Max work item sizes                256x256x256
  Max work group size                256
  Address bits                       32, Little-Endian
  Image support                      No
  Local memory size                  100
  Local memory size per CU (AMD)     65536 (64KiB)
  Max number of constant args        8
  Max constant buffer size           65536 (64KiB)
  Max size of kernel argument        1024
    IL version                       SPIR-V_1.0 SPIR-V_1.2
  Device Extensions                  cl_khr_fp64 cl_khr_3d_image_writes
cl_acme_turbo

NULL platform behavior
    Device Name                      Small GPU
";
    let quoted =
        text.lines().skip(3).map(|line| format!("> {}\r\n", Vec::from_iter(line.split_whitespace()).join(" ")));
    let failed = r#""CL_DEVICE_MAX_SAMPLERS": "<printDeviceInfo:166: get CL_DEVICE_MAX_SAMPLERS : error -30>","#;
    let odd_json =
        report(&[&GPU.replacen('{', &format!(r#"{{ {failed} "CL_DEVICE_P2P_DEVICES_AMD": [ 0x5f00 ],"#), 1)]);
    let folder = Folder::new();
    let expected = summary(folder.write("gpu.json", report(&[GPU])), "gpu.json");
    let pasted = format!("Here it is:\n```json\n{}\n```\n", report(&[GPU]).replace(' ', "\u{a0}"));
    for report in [text.to_owned(), text.replace('\n', "\r"), quoted.collect(), odd_json.replace("[{", "[, {"), pasted]
    {
        assert_eq!(summary(folder.write("other.txt", &report), "other.txt"), expected, "{report}");
    }
    folder.write("part.txt", text.split("  Max constant buffer").next().unwrap());
    let missing = "`Device Extensions` (CL_DEVICE_EXTENSIONS), `Max constant buffer size`";
    folder.run("check good.cl --device=part.txt").says(2, missing);
    folder.write("two.txt", text.split("NULL").next().unwrap().repeat(2));
    folder.run("check good.cl --device=two.txt").says(2, "it lists 2 devices");
}

#[test]
fn a_report_of_an_amd_gpu_builds_for_its_processor() {
    let report = "  Platform Name:\t\t AMD Accelerated Parallel Processing
  Device Type:\t\t CL_DEVICE_TYPE_GPU
    Max work items[0]:\t 1024
    Max work items[1]:\t 512
    Max work items[2]:\t 256
  Max work group size:\t 256
  Max work group size (AMD)  1024
  Address bits:\t\t 64
  Image support:\t Yes
  Max size of kernel argument:\t 1024
  Constant buffer size:\t 65536
  Max number of constant args:\t 8
  Local memory size:\t 65536
  Name:\t\t gfx90a:sramecc+:xnack-
  Device OpenCL C version:\t OpenCL C 2.0
  Profile:\t FULL_PROFILE
  Version:\t OpenCL 2.0
  Extensions:\t cl_khr_fp64 cl_amd_device_attribute_query";
    let limits = Device::from_clinfo("", report.as_bytes(), None).unwrap().limits;
    assert_eq!((limits.work_group_size, limits.work_item_sizes), (1024, [1024, 512, 256]));
    let folder = Folder::new();
    let build = |options: &str| folder.run(&format!("build good.cl -o - {options}")).bytes();
    folder.write("amd.txt", report);
    assert_eq!(build("--device=amd.txt"), build("-mcpu=gfx90a"));
    let probe = "__gfx90a__ __has_builtin(__builtin_amdgcn_ubfe)";
    assert_eq!(expand(&folder, "--device=amd.txt", probe), "1 1");
    assert_eq!(expand(&folder, "--device=nvidia", probe), "__gfx90a__ 0");
}

#[test]
fn info_sums_over_call_chains_and_cycles() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let count = random.usize(1..40);
        let calls: Vec<Vec<_>> =
            (0..count).map(|_| (0..random.u8(..3)).map(|_| random.usize(..count)).collect()).collect();
        let mut source =
            String::from_iter((0..count).map(|n| format!("constant char v{n}[{n} + 1] = {{1}}; void f{n}(void);")));
        for (n, callees) in calls.iter().enumerate() {
            let calls = String::from_iter(callees.iter().map(|callee| format!("f{callee}();")));
            let ty = if n == 0 { "long" } else { "int" };
            source += &format!("void f{n}(void) {{ {ty} x = v{n}[0]; {calls} }} kernel void k{n}(void) {{ f{n}(); }}");
        }
        let kernels = Compiler::new("-w").unwrap().info("a.cl", source).unwrap().kernels;
        assert_eq!(kernels.len(), count);
        for (start, kernel) in kernels.iter().enumerate() {
            let mut reached = BTreeSet::from([start]);
            (0..count).for_each(|_| reached.extend(reached.clone().into_iter().flat_map(|n| &calls[n])));
            assert_eq!(kernel.constant_memory, reached.iter().map(|&n| n as u64 + 1).sum::<u64>());
            assert_eq!(kernel.features.is_empty(), !reached.contains(&0));
        }
    }
}

#[test]
fn one_of_several_devices_is_picked_by_number() {
    let folder = Folder::new();
    folder.write("two.json", report(&[GPU, "", &GPU.replace("Small", "Wide").replace(": 32", ": 64")]));
    folder.run("check good.cl --device=two.json").says(2, "`two.json#0` for Small GPU or `two.json#1` for Wide GPU");
    folder.run("check good.cl --device=two.json#2").says(2, "no device with the number 2");
    assert_eq!(expand(&folder, "--device=two.json#1", "__POINTER_WIDTH__"), "64");
}

#[test]
fn a_faulty_report_is_refused_with_its_cause() {
    let folder = Folder::new();
    for (text, words) in [
        ("Number of platforms 1".to_owned(), "it lists no device"),
        (report(&[]), "it lists no device"),
        (report(&[GPU])[..400].to_owned(), "truncated"),
        (report(&[&GPU.replace("LOCAL_MEM", "")]), "it is missing `Local memory size` (CL_DEVICE_LOCAL_MEM_SIZE)"),
        (report(&[&GPU.replace(": 32", ": 16")]), "its addresses have 16 bits"),
        (report(&[&GPU.replace("OpenCL 3.0", "")]), "is not a version of OpenCL"),
    ] {
        folder.write("bad.json", text).run("check good.cl --device=bad.json").says(2, words);
    }
    folder.run("check good.cl --device=none.json").says(2, "cannot read the device `none.json`");
}

#[test]
fn info_describes_each_kernel() {
    let source = "constant sampler_t edge = CLK_ADDRESS_CLAMP;\nconstant float taps[3] = {1, 2, 1};\n\
        float tap(int i) { return taps[i]; }\n\
        __attribute__((reqd_work_group_size(16, 16, 1))) kernel void blur(image2d_t in, global float *out) {\n\
        local float tile[256]; tile[0] = tap(0); *out = read_imagef(in, edge, (int2)0).x; }";
    let folder = Folder::new();
    let printed = folder.write("blur.cl", source).run("info --format=json blur.cl").text();
    let kernels = json!([{
        "name": "blur",
        "arguments": [
            {"name": "in", "type": "read_only image2d_t", "address_space": null, "access": "read_only", "size": 8},
            {"name": "out", "type": "global float *", "address_space": "global", "access": null, "size": 8},
        ],
        "parameter_size": 16, "local_memory": 1024, "constant_memory": 12, "samplers": 1,
        "required_work_group_size": [16, 16, 1], "features": ["__opencl_c_images"],
        "local_races": {"verdict": "proved"},
    }]);
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["programs"][0]["kernels"], kernels);
    assert_eq!(json!(Compiler::new("").unwrap().info("blur.cl", source).unwrap().kernels), kernels);
    let table = folder.run("info --device=nvidia blur.cl").text();
    assert!(table.contains("local memory     1024 of 49152 bytes"), "{table}");
    assert!(table.contains("proved free of local races"), "{table}");
    folder.run("info bad.cl").says(1, "E0301");
}

#[test]
fn info_describes_no_kernel_after_an_error_beyond_the_limit() {
    let source = "#warning a\n#warning b\nkernel void k(global int *p, struct S s) { p[0] = nope; }";
    let described = Compiler::new("-Werror -ferror-limit=1").unwrap().info("k.cl", source).unwrap();
    assert_eq!(described.kernels, []);
}

#[test]
fn info_finds_the_features_that_a_kernel_uses() {
    let header = "typedef double real; struct pair { real a; }; global int total; void set(int *p) { *p = 1; }\n";
    for (body, expected) in [
        (
            "*p = get_global_id(0) * 2; size_t n = 1; printf(\"%f\", 1.5f); float f = 0.5; fract(f, (global float *)p);",
            "",
        ),
        ("int own; set(&own); vload_half(0, (global half *)p);", ""),
        ("struct pair s;", "cl_khr_fp64"),
        ("*p = *p * 0.5;", "cl_khr_fp64"),
        ("long wide;", "__opencl_c_int64"),
        ("set(p);", "__opencl_c_generic_address_space"),
        ("total++;", "__opencl_c_program_scope_global_variables"),
        ("*p = get_sub_group_id();", "__opencl_c_subgroups"),
        ("*p = work_group_reduce_add(1);", "__opencl_c_work_group_collective_functions"),
        ("*p = memory_order_seq_cst;", "__opencl_c_atomic_order_seq_cst"),
        ("atomic_work_item_fence(1, memory_order_acquire, memory_scope_work_group);", ""),
        (
            "atomic_load_explicit((global atomic_int *)p, memory_order_acquire, memory_scope_device);",
            "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_scope_device",
        ),
    ] {
        let source = format!("{header}kernel void k(global int *p) {{ {body} }}");
        let kernels = Compiler::new("-cl-std=CL3.0").unwrap().info("a.cl", source).unwrap().kernels;
        assert_eq!(kernels[0].features.join(" "), expected, "{body}");
    }
}

#[test]
fn a_stated_launch_decides_the_verdict_on_races() {
    let source =
        "kernel void k(local int *t, int width) { t[get_local_id(1) * width + get_local_id(0)] = get_local_id(0); }";
    let verdict = |launch: &str| {
        let folder = Folder::new();
        folder.write("k.cl", source).write("clspir.toml", format!("[kernels.k]\n{launch}"));
        let printed = folder.run("info --format=json k.cl").text();
        serde_json::from_str::<Value>(&printed).unwrap()["programs"][0]["kernels"][0]["local_races"]["verdict"].clone()
    };
    assert_eq!(verdict(""), "undecided");
    assert_eq!(verdict("work-group-sizes = [[8, 8]]"), "undecided");
    assert_eq!(verdict("work-group-sizes = [[8, 8]]\narguments = [{ width = 8 }]"), "proved");
    assert_eq!(verdict("work-group-sizes = [[8, 8], [16, 4]]\narguments = [{ width = 8 }]"), "racy");
}

#[test]
fn rusticl_is_told_from_other_drivers_with_a_bare_version() {
    let folder = Folder::new();
    for (extensions, expected) in [("cl_khr_il_program", "1"), ("cl_khr_il_program cl_khr_icd", "__clang__")] {
        folder.write("gpu.json", report(&[&GPU.replace(" Acme", " ").replace("cl_acme_turbo", extensions)]));
        assert_eq!(expand(&folder, "--device=gpu.json", "__clang__"), expected);
    }
}

#[test]
fn a_device_that_names_no_part_of_an_extension_may_have_any() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void k(global ulong *p) { *p = clock_read_work_group(); }");
    folder.write("a.cl", "kernel void k(global atomic_float *p) { atomic_fetch_add(p, 1.0f); }");
    folder.run("check -cl-std=CL3.0 --device=intel-cpu k.cl a.cl").says(0, "");
    let part = "__opencl_c_ext_fp32_global_atomic_add";
    assert_eq!(expand(&folder, "-cl-std=CL3.0 --device=intel-cpu", part), part);
    folder.run("check -cl-std=CL3.0 --device=rusticl k.cl").says(1, "__opencl_c_kernel_clock_scope_work_group");
}

#[test]
fn only_pocl_3_gets_hints_on_loops_and_images() {
    let folder = Folder::new();
    let source = "kernel void k(global int *p, write_only image2d_t out) { while (*p) write_imagei(out, *p++, 0); }";
    for (options, has_hints) in [("--device=pocl-3", true), ("--device=oclgrind", false), ("--dialect=clang", false)] {
        let text = folder.pipe(source, &format!("build -w -S {options} - -o -")).text();
        let found = ["llvm.loop.unroll.disable", "noinline"].map(|hint| text.contains(hint));
        assert_eq!(found, [has_hints; 2], "{options}");
    }
}

#[test]
fn a_newer_device_is_told_that_work_groups_of_1_2_are_uniform() {
    let has_switch = |options: &str| {
        Folder::new().run(&format!("info good.cl {options}")).text().contains("-cl-uniform-work-group-size")
    };
    assert!(has_switch("--device=intel-cpu -cl-std=CL1.2"));
    assert!(!has_switch("--device=intel-cpu -cl-std=CL2.0") && !has_switch("-cl-std=CL1.2"));
}

#[test]
fn a_proof_holds_for_null_and_equal_buffers_and_for_wrapping_around() {
    let is_proved = |body: &str| {
        let source = format!(
            "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global int *out, global int *in, uint n) {{\n\
             local int t[64]; uint id = get_local_id(0); {body} out[id] = t[63 - id]; }}"
        );
        let ran =
            Folder::new().write("k.cl", source.replace("SYNC", "barrier(CLK_LOCAL_MEM_FENCE)")).run("info -w k.cl");
        ran.text().contains("proved")
    };
    for body in ["t[id] = in ? in[id] : 0; SYNC;", "t[0] = (id + n * 64) / 64; SYNC;"] {
        assert!(is_proved(body), "{body}");
    }
    for body in [
        "t[id] = 1; if (in) SYNC;",
        "t[id] = 1; if (in != out) SYNC;",
        "t[0] = (id - 96) / 96; SYNC;",
        "t[0] = (id + n * 96) / 96; SYNC;",
    ] {
        assert!(!is_proved(body), "{body}");
    }
}
