//! `build --header`, and the struct layouts of `info`.

use super::Folder;

const PARTICLES: &str = "typedef struct { float3 position; float mass; } Particle;
    kernel void advance(global Particle *all, Particle first) { *all = first; }";

#[test]
fn info_shows_the_padding_of_structs() {
    let folder = Folder::new();
    let table = folder.write("k.cl", PARTICLES).run("info k.cl").text();
    let expected = "struct Particle, 32 bytes, aligned to 16
  offset  size
       0    16  position: float3
      16     4  mass: float
      20    12  (padding)
";
    assert!(table.ends_with(expected), "{table}");
    let json: serde_json::Value = serde_json::from_str(&folder.run("info k.cl --format=json").text()).unwrap();
    let mass = serde_json::json!({ "name": "mass", "type": "float", "offset": 16, "size": 4, "alignment": 4 });
    assert_eq!(json["programs"][0]["structs"][0]["members"][1], mass);
}

#[test]
fn a_header_replaces_only_an_earlier_one() {
    let folder = Folder::new();
    folder.write("k.cl", PARTICLES).write("own.h", "int own;");
    for _ in 0..2 {
        folder.run("build k.cl --header=k.h -MF k.d").bytes();
        folder.write("k.cl", format!("{PARTICLES} kernel void more() {{}}"));
    }
    assert!(String::from_utf8(folder.read("k.h")).unwrap().contains("k_more_name"));
    assert!(folder.read("k.d").starts_with(b"k.bc k.h:"));
    folder.run("build k.cl --header=own.h").says(2, "it is a source file");
    folder.run("build k.cl --header=k.bc").says(2, "the same file");
    folder.run("build k.cl --header=k.h --offload=spir,spirv64").says(2, "describes one output");
    folder.run("build bad.cl --header=bad.h").says(1, "missing");
    assert!(folder.read("own.h") == b"int own;" && !folder.path("bad.h").exists());
}

/// A struct or union `S{index}` of random members, which may be earlier ones.
#[cfg(feature = "opencl")]
fn random_record(index: usize, random: &mut fastrand::Rng) -> String {
    let types =
        "char short3 int float2 float3 long double4 uchar16 half bool size_t Five Wide Narrow Color Pointer Empty";
    let attribute = |random: &mut fastrand::Rng| match random.u8(..12) {
        0 => " __attribute__((packed))".to_owned(),
        1 => format!(" __attribute__((aligned({})))", 1 << random.u8(..7)),
        _ => String::new(),
    };
    let member = |name: &str| {
        let ty = match random.u8(..4) {
            0 if index > 0 => format!("S{}", random.usize(..index.min(12))),
            _ => random.choice(Vec::from_iter(types.split(' '))).unwrap().to_owned(),
        };
        let lengths = if ty == "Wide" { "" } else { random.choice(["", "", "", "[3]", "[2][1]", "[0]"]).unwrap() };
        let member = format!("{ty} {name}{lengths}{};", attribute(random));
        if random.u8(..8) == 0 { format!("union {{ {member} }};") } else { member }
    };
    let members: String = ["cl_int", "class", "padding", "class_", "CL_INT_MAX", "cl_uchar"][..1 + index % 6]
        .iter()
        .copied()
        .map(member)
        .collect();
    let keyword = if random.u8(..4) == 0 { "union" } else { "struct" };
    format!(
        "typedef {keyword}{} {{ {members} }} S{index};\nkernel void k{index}(global S{index} *s) {{}}\n",
        attribute(random)
    )
}

/// The header's own assertions check each size and offset.
#[cfg(feature = "opencl")]
#[test]
fn hosts_lay_structs_out_as_the_device_does() {
    const TYPES: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        typedef short Five __attribute__((ext_vector_type(5)));
        typedef int Wide __attribute__((aligned(32)));
        typedef long Narrow __attribute__((aligned(2)));
        typedef enum { RED } Color; typedef global int *Pointer; typedef struct {} Empty;\n";
    const HOST: &str = r#"#define CL_TARGET_OPENCL_VERSION 300
        #include "2 my-kernels.h"
        #include <stdio.h>
        int main(void) {
            program2_my_kernels_Particle first;
            static_assert(sizeof first.position == 16 && program2_my_kernels_advance_arg_first == 1, "");
            printf("%s %s ", program2_my_kernels_advance_name, program2_my_kernels_load_options);
            return !fwrite(program2_my_kernels_binary, sizeof program2_my_kernels_binary, 1, stdout);
        }"#;
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let records: String = (0..300).map(|index| random_record(index, &mut random)).collect();
    folder.write("k.cl", [TYPES, PARTICLES, &records].concat()).write("host.c", HOST);
    let built = folder.command("build -w -cl-std=CL2.0 k.cl --header").arg("2 my-kernels.h").output().unwrap();
    assert!(built.status.success(), "{built:?}");
    for compiler in ["cc -std=c11", "c++ -x c++ -std=c++11", "clang-22 -std=c11"] {
        folder.tool(&format!("{compiler} -Wall -Wextra -Werror host.c -o host"));
        let printed = std::process::Command::new(folder.path("host")).output().unwrap().stdout;
        assert!(printed == [b"advance -x spir -spir-std=1.2 ", &folder.read("k.bc")[..]].concat(), "{compiler}");
    }
}
