//! The feature model, the predefined macros and the built-in tables.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use clspir::internals::base::Interner;
use clspir::internals::builtins::{self, Entry, Function, Library};
use clspir::internals::ir::builtin::{Attributes, Operation};
use clspir::internals::options::{
    ExtensionStatus, Flags, MacroOption, OptionError, OptionSpec, Options, Request, SECTIONS, Syntax, macro_requirement,
};
use clspir::internals::target::{AMDGCN, Feature, FeatureKind, Requirement, Version};
use clspir::internals::types::{Type, Types};
use strum::VariantArray;

fn validate(line: &str) -> Result<Options, OptionError> {
    Ok(line.parse::<Request>()?.validate()?.0)
}

fn options(line: &str) -> Options {
    validate(line).unwrap_or_else(|error| panic!("{line}: {error}"))
}

/// The parts of `text` between backticks.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn random_line(random: &mut fastrand::Rng) -> String {
    let version = random.choice(Version::VARIANTS).unwrap();
    let entry = |_| {
        let linked = Feature::VARIANTS
            .iter()
            .filter(|feature| feature.row().core.is_some() || feature.row().equivalent.is_some());
        let name = match random.u8(..8) {
            0 => "all",
            1..4 => random.choice(Feature::VARIANTS).unwrap().name(),
            _ => random.choice(linked.collect::<Vec<_>>()).unwrap().name(),
        };
        format!("{}{name}", if random.bool() { '+' } else { '-' })
    };
    format!("-cl-std=CL{version} -cl-ext={}", (0..5).map(entry).collect::<Vec<_>>().join(","))
}

fn function(name: &str) -> Function {
    match builtins::find(name) {
        Some(Entry::Function(function)) => function,
        other => panic!("`{name}` is {other:?}"),
    }
}

/// The overloads of `name` that are on, as in `float (float, global float *)`.
fn overloads(name: &str, options: &Options) -> Vec<String> {
    let mut names = Interner::default();
    let mut types = Types::new(options.target.address_bits, &mut names);
    let all = Library::default().overloads(function(name), options, &mut types, &mut names);
    let show = |&ty: &Type| types.display(ty, &names);
    let on = all.iter().filter(|overload| options.meets(overload.requirement));
    on.map(|on| format!("{} ({})", show(&on.result), on.parameters.iter().map(show).collect::<Vec<_>>().join(", ")))
        .collect()
}

#[test]
fn options_take_joined_and_separate_values() {
    let joined = options(r#"-DA=1 -UB "-Ia b" -cl-std=cl2.0 --target=spir -ferror-limit=3 -cl-fast-relaxed-math"#);
    let separate = "-D A=1 -U B -I \"a b\" -Xclang -cl-std=CL2.0 -triple spir-unknown-unknown -ferror-limit 3";
    assert_eq!(joined, options(&format!("{separate} -x cl -O3 -fno-builtin -cl-fast-relaxed-math")));
    assert_eq!(joined.macros, [MacroOption::Define("A=1".into()), MacroOption::Undefine("B".into())]);
    assert_eq!((joined.version, joined.target.address_bits, joined.error_limit), (Version::V2_0, 32, 3));
    assert!(joined.flags.contains(Flags::FINITE_MATH_ONLY | Flags::MAD_ENABLE));
    assert_eq!(options(""), Options::default());
}

#[test]
fn include_folders_are_searched_in_clangs_order() {
    let line = "-idirafter g --include-directory-after=h -isysteme -isystem f -Ia --include-directory=b -iquotec -I d";
    assert_eq!(options(line).include_folders, ["a", "b", "c", "d", "e", "f", "g", "h"].map(PathBuf::from));
}

#[test]
fn load_options_repeat_what_the_runtime_must_know() {
    for (line, expected) in [
        ("-DA -w -cl-single-precision-constant", "-x spir -spir-std=1.2"),
        ("--target=spirv64 -cl-std=CL1.2", ""),
        ("--target=spirv64 -cl-std=CL3.0", "-cl-std=CL3.0"),
        ("--target=spirv64 -g -cl-fast-relaxed-math -cl-opt-disable", "-cl-opt-disable -cl-fast-relaxed-math -g"),
        ("--device=nvidia -cl-nv-arch sm_90 -cl-nv-maxrregcount=32", "-cl-nv-arch sm_90 -cl-nv-maxrregcount=32"),
        ("--target=spirv64 -cl-intel-a -cl-arm-b -cl-qcom-c", "-cl-intel-a -cl-arm-b -cl-qcom-c"),
        ("--target=amdgcn -fno-bin-llvmir -save-temps=a", "-fno-bin-llvmir -save-temps=a"),
    ] {
        assert_eq!(options(line).load_options(), expected, "{line}");
    }
}

#[test]
fn bad_options_say_what_is_wrong() {
    for (line, expected) in [
        ("-cl-fast-relaxed-maths", "did you mean `-cl-fast-relaxed-math`?"),
        ("-cl-sdt=CL2.0", "did you mean `-cl-std=CL2.0`?"),
        ("-cl-std=CL2.1", "`CL3.0` or `CL3.1`"),
        ("-cl-std=CLC++2021", "C++ for OpenCL"),
        ("-x clcpp", "C++ for OpenCL"),
        ("--target=x86_64", "`spir64`"),
        ("-I", "needs a value"),
        ("-D=1", "takes an identifier"),
        ("-cl-ext=+a;b", "takes an identifier"),
        ("-DA=\"b", "unterminated"),
        ("-cl-std=CL3.0 -cl-ext=-cl_khr_fp64", "add `-cl-ext=+cl_khr_fp64` or `-cl-ext=-__opencl_c_fp64`"),
        ("-cl-std=CL3.0 -cl-ext=-all,+__opencl_c_pipes", "needs `__opencl_c_generic_address_space`"),
    ] {
        let OptionError { message, help } = validate(line).unwrap_err();
        let text = format!("{message}: {}", help.unwrap_or_default());
        assert!(text.contains(expected), "{line}: {text}");
    }
}

#[test]
fn switches_apply_in_order() {
    let minimal = options("-cl-std=CL3.0 -cl-ext=+cl_acme_a,-all -cl-ext=+cl_acme_b,cl_khr_fp16");
    assert_eq!(minimal.features.iter().collect::<Vec<_>>(), [Feature::Int64, Feature::KhrFp16]);
    assert_eq!(minimal.unknown_extensions, ["cl_acme_b"]);
    assert_eq!(options("-cl-ext=-all,+all"), options("-cl-ext=+all"));
    assert!(options("-cl-ext=-__opencl_c_fp64").meets(Requirement::DOUBLE));
    assert!(!options("-cl-std=CL2.0 -cl-ext=-cl_khr_fp64").has(Feature::Fp64GlobalAtomicAdd));
    assert!(options("-cl-std=CL2.0 -cl-ext=-all").meets(Requirement::PIPES));
    assert!(options("-cl-std=CL3.1 -cl-ext=-all").meets(Requirement::SUB_GROUPS));
}

#[test]
fn only_near_names_are_taken_for_typos() {
    assert_eq!(Feature::nearest("cl_khr_fp46"), Some(Feature::KhrFp64));
    assert_eq!(Feature::nearest("CL_KHR_FP16"), Some(Feature::KhrFp16));
    assert_eq!(Feature::nearest("pipes"), Some(Feature::Pipes));
    for real in ["cl_khr_spir", "cl_khr_icd", "cl_amd_fp64", "cl_khr_gl_sharing", "cl_intel_spirv_subgroups"] {
        assert_eq!(Feature::nearest(real), None, "{real}");
    }
}

#[test]
fn either_way_out_of_a_contradiction_leads_to_valid_options() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let start = random_line(&mut random);
        refused += usize::from(validate(&start).is_err());
        for way in 0..2 {
            let mut line = start.clone();
            for _ in 0..6 {
                let Err(OptionError { help: Some(help), .. }) = validate(&line) else { break };
                line = format!("{line} {}", quoted(&help).nth(way).unwrap());
            }
            options(&line);
        }
    }
    assert!(refused > 50);
}

#[test]
fn the_help_for_an_unmet_requirement_meets_it() {
    let mut random = fastrand::Rng::with_seed(2);
    let others = [Requirement::SUB_GROUPS, Requirement::POINTER_SIZED_ATOMICS, Requirement::since(Version::V2_0)];
    let requirements: Vec<_> =
        Feature::VARIANTS.iter().map(|&feature| Requirement::of(feature)).chain(others).collect();
    for _ in 0..2000 {
        let line = random_line(&mut random);
        let needed = random.choice(&requirements).unwrap().and(*random.choice(&requirements).unwrap());
        if let Some(lacking) = validate(&line).ok().filter(|options| !options.meets(needed)) {
            let help = lacking.explain_unmet(needed).help;
            assert!(options(&format!("{line} {}", quoted(&help).next().unwrap())).meets(needed), "{line}: {help}");
        }
    }
}

#[test]
fn an_unmet_requirement_names_what_is_needed() {
    let (old, minimal) = (options("-cl-ext=-all"), options("-cl-std=CL3.0 -cl-ext=-all"));
    assert_eq!(old.explain_unmet(Requirement::DOUBLE).needs, "`cl_khr_fp64`");
    assert_eq!(minimal.explain_unmet(Requirement::DOUBLE).needs, "`cl_khr_fp64` and `__opencl_c_fp64`");
    assert_eq!(old.explain_unmet(Requirement::PIPES).needs, "OpenCL C 2.0, or 3.0 with `__opencl_c_pipes`");
    assert_eq!(old.explain_unmet(Requirement::PIPES).help, "pass `-cl-std=CL2.0`");
    let help = "pass `-cl-ext=+__opencl_c_generic_address_space,+__opencl_c_pipes`";
    assert_eq!(minimal.explain_unmet(Requirement::PIPES).help, help);
}

#[test]
fn feature_states_give_reasons() {
    let request: Request = "-cl-std=CL2.0 -cl-ext=-cl_khr_fp64,+cl_acme_a".parse().unwrap();
    let states = request.feature_states(&request.validate().unwrap().0);
    for (name, is_on, reason) in [
        ("cl_khr_fp16", true, "default for spir64"),
        ("cl_khr_fp64", false, "-cl-ext=-cl_khr_fp64"),
        ("__opencl_c_ext_fp64_local_atomic_add", false, "cl_khr_fp64 is off"),
        ("__opencl_c_pipes", true, "part of OpenCL C 2.0"),
        ("__opencl_c_subgroups", false, "needs OpenCL C 3.0"),
        ("cl_khr_extended_async_copies", false, "not named in -cl-ext"),
        ("cl_acme_a", true, "-cl-ext=+cl_acme_a"),
    ] {
        let state = states.iter().find(|state| state.name == name).unwrap();
        assert_eq!((state.is_on, state.reason.to_string().as_str()), (is_on, reason), "{name}");
    }
}

#[test]
fn pragmas_know_each_extension() {
    let options = options("-cl-ext=+cl_acme_a");
    for (name, status) in [
        ("cl_khr_fp16", ExtensionStatus::Supported),
        ("cl_acme_a", ExtensionStatus::Supported),
        ("cl_khr_fp64", ExtensionStatus::Supported),
        ("cl_khr_subgroups", ExtensionStatus::Unsupported),
        ("cl_khr_kernel_clock", ExtensionStatus::NeedsNoPragma),
        ("cl_acme_b", ExtensionStatus::Unknown),
    ] {
        assert_eq!(options.extension_status(name), status);
    }
}

#[test]
fn macros_follow_the_options() {
    for (line, name, body) in [
        ("", "__OPENCL_VERSION__", Some(" 120")),
        ("-cl-std=CL3.1", "__OPENCL_C_VERSION__", Some(" 310")),
        ("", "__SPIR64__", Some(" 1")),
        ("--target=spir", "__SPIR64__", None),
        ("--target=spir", "__SIZEOF_POINTER__", Some(" 4")),
        ("", "__opencl_c_fp64", None),
        ("-cl-std=CL3.0", "__opencl_c_fp64", Some(" 1")),
        ("-cl-std=CL3.0 -cl-ext=-all", "__IMAGE_SUPPORT__", None),
        ("-cl-fast-relaxed-math", "__FAST_RELAXED_MATH__", Some(" 1")),
        ("", "CLK_sRGB", None),
        ("-cl-std=CL2.0", "ATOMIC_VAR_INIT", Some("(value) (value)")),
        ("", "__clang__", None),
        ("--device=minimal-1.2", "__clang__", None),
        ("--device=nvidia", "__clang_major__", Some(" 7")),
        ("--device=intel-cpu --target=spirv64", "__SPIR64__", Some(" 1")),
        ("--device=intel-cpu", "__INTEL_LLVM_COMPILER", Some(" 20260201")),
        ("--device=pocl", "__llvm__", Some(" 1")),
        ("--device=pocl", "__SPIRV__", None),
        ("--device=intel-cpu", "cl_khr_subgroup_shuffle", Some(" 1")),
        ("--device=intel-cpu", "__opencl_c_pipes", None),
        ("", "cl_amd_media_ops", None),
        ("", "cl_intel_subgroups", None),
        ("-cl-ext=+all", "cl_intel_subgroups", Some(" 1")),
        ("--target=amdgcn", "cl_amd_media_ops", Some(" 1")),
    ] {
        let options = options(line);
        assert_eq!(options.predefined_macro(name).as_deref(), body, "{line}: {name}");
        assert_eq!(options.predefined_macro_names().filter(|&known| known == name).count(), body.iter().count());
    }
    assert_eq!(macro_requirement("CLK_sRGB"), Some(Requirement::since(Version::V2_0)));
}

#[test]
fn every_built_in_expands_to_distinct_overloads_and_has_a_summary() {
    let everything: Vec<_> = Feature::VARIANTS.iter().map(|feature| feature.name()).collect();
    let options = options(&format!("--target=amdgcn -cl-std=CL3.1 -cl-ext={}", everything.join(",")));
    for name in builtins::names() {
        assert!(builtins::summary(name).unwrap().ends_with('.'), "{name}");
        if let Some(Entry::Function(_)) = builtins::find(name) {
            let mut all = overloads(name, &options);
            all.sort();
            assert!(!all.is_empty() && all.is_sorted_by(|a, b| a < b), "{name}: {all:?}");
            assert!(!all.concat().contains("<error>"), "{name}");
        }
    }
}

#[test]
fn each_amdgcn_built_in_has_an_intrinsic() {
    let declared: BTreeSet<_> = builtins::names().filter(|name| name.starts_with("__builtin_amdgcn_")).collect();
    assert_eq!(declared, AMDGCN.builtins.iter().map(|builtin| builtin.name).collect());
}

#[test]
fn overloads_follow_the_options() {
    let minimal = "-cl-std=CL3.0 -cl-ext=-all";
    for (line, name, count, example) in [
        ("", "sin", 18, "half3 (half3)"),
        (minimal, "sin", 6, "float16 (float16)"),
        ("", "frexp", 54, "double2 (double2, local int2 *)"),
        ("-cl-std=CL2.0", "frexp", 18, "double2 (double2, generic int2 *)"),
        (minimal, "vload_half4", 4, "float4 (size_t, constant const half *)"),
        ("", "shuffle", 176, "float2 (float8, uint2)"),
        ("", "convert_uchar4_sat_rte", 11, "uchar4 (double4)"),
        ("", "get_image_depth", 2, "int (write_only image3d_t)"),
        (minimal, "atomic_load_explicit", 6, "int (local volatile atomic_int *, memory_order, memory_scope)"),
    ] {
        let found = overloads(name, &options(line));
        assert!(found.len() == count && found.contains(&example.to_owned()), "{line}: {name}: {found:?}");
    }
    assert!(overloads("ctz", &options("")).is_empty());
    assert!(overloads("atomic_load", &options(minimal)).is_empty());
}

#[test]
fn functions_have_attributes_and_parameter_names() {
    assert!(function("sin").is_const() && function("vload4").is_pure() && function("barrier").is_convergent());
    assert!(!function("fract").is_const());
    assert!(function("get_local_id").attributes().contains(Attributes::VARYING));
    assert!(!function("sub_group_barrier").attributes().contains(Attributes::WORK_GROUP));
    let form = function("remquo").forms().next().unwrap();
    assert_eq!((form.result(), form.parameter_names().collect::<Vec<_>>()), ("gentype", vec!["x", "y", "quo"]));
    assert!(builtins::is_type_name("ndrange_t") && !builtins::is_type_name("int") && !builtins::is_type_name("sin"));
}

fn table_row(feature: Feature) -> String {
    let row = feature.row();
    let names = |features: &[Feature]| features.iter().map(|other| format!("`{other}`")).collect::<Vec<_>>().join(", ");
    let core = match row.core {
        Some((first, last)) if first < last => format!("{first} to {last}"),
        core => core.map(|(only, _)| only.to_string()).unwrap_or_default(),
    };
    let links = [("Equals", row.equivalent.as_slice()), ("Needs", row.prerequisites), ("Goes off with", row.bases)];
    let links = links.iter().filter(|(_, others)| !others.is_empty());
    let links: String = links.map(|(verb, others)| format!(" {verb} {}.", names(others))).collect();
    let (by_name, pragma) = (
        if row.by_name {
            ", by name"
        } else if row.kind == FeatureKind::VendorExtension {
            ", vendor"
        } else {
            ""
        },
        if row.has_pragma { "yes" } else { "" },
    );
    format!("| `{feature}` | {}{by_name} | {core} | {pragma} | {}{links} |\n", row.since, row.summary)
}

fn option_row(option: &OptionSpec) -> String {
    let dots = if option.syntax == Syntax::Prefix && option.value_name == "..." { "..." } else { "" };
    let aliases: String = option.spellings[1..].iter().map(|alias| format!(", `{alias}{dots}`")).collect();
    format!("| `{}`{aliases} | {} |\n", option.usage(), option.help().replace('*', r"\*"))
}

/// Checks the generated part of a page of the manual, or under `BLESS` writes it.
fn expect_table(page_name: &str, table: &str) {
    let path = format!("{}/docs/{page_name}", env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let start = page.find("-->\n").unwrap() + "-->\n".len();
    let end = page.find("<!-- end of table").unwrap();
    if env::var_os("BLESS").is_some() {
        fs::write(path, [&page[..start], table, &page[end..]].concat()).unwrap();
    } else {
        assert!(&page[start..end] == table, "run `BLESS=1 cargo test --test stages`");
    }
}

#[test]
fn the_manual_has_the_current_features() {
    let rows: String = Feature::VARIANTS.iter().copied().map(table_row).collect();
    expect_table(
        "features.md",
        &format!("\n| Macro | Since | Core | Pragma | Gives |\n|---|---|---|---|---|\n{rows}\n"),
    );
}

#[test]
fn the_manual_has_the_current_options() {
    let sections = SECTIONS.iter().map(|section| {
        let rows: String = section.options.iter().map(option_row).collect();
        format!("\n### {}\n\n| Option | Effect |\n|---|---|\n{rows}", section.title)
    });
    expect_table("options.md", &(sections.collect::<String>() + "\n"));
}

#[test]
fn only_vendor_functions_lack_an_operation() {
    for name in builtins::names() {
        if matches!(builtins::find(name), Some(Entry::Function(found)) if found.operation() == Operation::Vendor) {
            let vendors = ["amd_", "__builtin_amdgcn_", "arm_", "intel_", "qcom_"];
            assert!(vendors.iter().any(|vendor| name.starts_with(vendor)), "{name}");
        }
    }
}
