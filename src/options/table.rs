//! The table of compiler options. The parser, `--help`, the completions, the man page and the manual all read it.

use strum::VariantArray;

use super::{Flags, OptionError, Request};
use crate::target::{Device, Dialect, Processor, Runtime, Target, Version};

pub const SPIRV_VERSIONS: [&str; 7] = ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"];
pub const CODE_OBJECT_VERSIONS: [u32; 3] = [4, 5, 6];

/// A heading, and the options under it.
pub struct Section {
    pub title: &'static str,
    pub options: &'static [OptionSpec],
}

pub struct OptionSpec {
    /// With their dashes. The first is the usual one.
    pub spellings: &'static [&'static str],
    pub syntax: Syntax,
    /// The placeholder for the value in help; empty for a switch.
    pub value_name: &'static str,
    pub values: Values,
    /// `{}` stands for the list of choices.
    help: &'static str,
    pub(super) action: Action,
}

/// How an option takes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Switch,
    /// `-cl-std=VALUE` or `-cl-std VALUE`.
    Equals,
    /// The same, but usually written as two words.
    Separate,
    /// `-I VALUE` or `-IVALUE`. A `--long` spelling takes `=` in place of the second form.
    JoinedOrSeparate,
    /// Any word that starts with the spelling. The action gets the whole word.
    Prefix,
}

/// What a shell may complete as the value.
#[derive(Clone, Copy)]
pub enum Values {
    Any,
    File,
    Folder,
    OneOf(fn() -> Vec<String>),
    /// The names of the warnings, which only a later stage knows.
    Warnings,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Flag(Flags),
    Switch(fn(&mut Request)),
    Value(Setter),
}

type Setter = fn(&mut Request, &str) -> Result<(), OptionError>;
type Spellings = &'static [&'static str];

const fn switch(spellings: Spellings, help: &'static str, set: fn(&mut Request)) -> OptionSpec {
    let action = Action::Switch(set);
    OptionSpec { spellings, syntax: Syntax::Switch, value_name: "", values: Values::Any, help, action }
}

const fn flag(spellings: Spellings, flag: Flags, help: &'static str) -> OptionSpec {
    OptionSpec { action: Action::Flag(flag), ..ignored(spellings, help) }
}

const fn ignored(spellings: Spellings, help: &'static str) -> OptionSpec {
    switch(spellings, help, |_| {})
}

const fn value(
    spellings: Spellings,
    syntax: Syntax,
    value_name: &'static str,
    set: Setter,
    help: &'static str,
) -> OptionSpec {
    OptionSpec { spellings, syntax, value_name, values: Values::Any, help, action: Action::Value(set) }
}

impl OptionSpec {
    const fn taking(self, values: Values) -> Self {
        Self { values, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        SECTIONS.iter().flat_map(|section| section.options)
    }

    /// The usual spelling with its value, as in `-cl-std=VERSION`.
    pub fn usage(&self) -> String {
        let separator = match self.syntax {
            Syntax::Switch | Syntax::Prefix => "",
            Syntax::Equals => "=",
            Syntax::Separate | Syntax::JoinedOrSeparate => " ",
        };
        [self.spellings[0], separator, self.value_name].concat()
    }

    pub fn help(&self) -> String {
        match self.values {
            Values::OneOf(choices) => self.help.replace("{}", &choices().join(", ")),
            _ => self.help.to_owned(),
        }
    }
}

fn names(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

pub(super) fn version_names() -> Vec<String> {
    names(Version::VARIANTS.iter().map(|version| format!("CL{version}")))
}

pub(super) fn target_names() -> Vec<String> {
    names(Target::ALL.iter().map(|target| target.name))
}

pub(super) fn processor_names() -> Vec<String> {
    names(Processor::all().map(|(name, _)| name))
}

pub(super) fn offload_names() -> Vec<String> {
    [target_names(), processor_names()].concat()
}

/// The first row that matches a word takes it.
#[rustfmt::skip]
pub static SECTIONS: &[Section] = {
    use Syntax::{Equals, JoinedOrSeparate, Prefix, Separate};
    use Values::{File, Folder, OneOf, Warnings};
    &[
    Section { title: "Preprocessor options", options: &[
        value(&["-D", "--define-macro"], JoinedOrSeparate, "NAME[=VALUE]", Request::define,
            "Define a macro, as 1 if it has no VALUE; NAME may have parameters"),
        value(&["-U", "--undefine-macro"], JoinedOrSeparate, "NAME", Request::undefine, "Undefine a macro"),
        value(&["-I", "-iquote", "--include-directory"], JoinedOrSeparate, "FOLDER", Request::add_include_folder,
            "Search FOLDER for includes").taking(Folder),
        value(&["-isystem"], JoinedOrSeparate, "FOLDER", Request::add_system_folder,
            "Search FOLDER after those of -I").taking(Folder),
        value(&["-idirafter", "--include-directory-after"], JoinedOrSeparate, "FOLDER", Request::add_after_folder,
            "Search FOLDER after those of -isystem").taking(Folder),
        value(&["-include", "--include"], Separate, "FILE", Request::add_forced_include,
            "Read FILE before the source").taking(File),
    ]},
    Section { title: "Language and target options", options: &[
        value(&["-cl-std", "-std", "--std"], Equals, "VERSION", Request::set_version,
            "{} [default: CL1.2]").taking(OneOf(version_names)),
        value(&["-cl-ext"], Equals, "+NAME,-NAME", Request::add_extensions,
            "Turn features and extensions on and off, in order; NAME may be `all`"),
        value(&["--device"], Equals, "DEVICE", Request::add_device,
            "{}, or a file with the output of clinfo").taking(OneOf(|| names(Device::built_in_names()))),
        value(&["--target", "-target", "-triple"], Equals, "TARGET", Request::set_target,
            "{} [default: spir64]").taking(OneOf(target_names)),
        value(&["--dialect"], Equals, "DIALECT", Request::set_dialect,
            "For SPIR: khronos (the default), or clang for PoCL 3 and Oclgrind")
            .taking(OneOf(|| names(Dialect::VARIANTS))),
        value(&["--spirv-version"], Equals, "VERSION", Request::set_spirv_version,
            "{} [default: the lowest that the module needs]").taking(OneOf(|| names(SPIRV_VERSIONS))),
        value(&["-mcpu", "-target-cpu"], Equals, "PROCESSOR", Request::set_processor,
            "The GPU, such as gfx1030, cypress or sm_90").taking(OneOf(processor_names)),
        value(&["--offload", "--offload-arch"], Equals, "A,B", Request::add_offloads,
            "With build: several targets or processors, one file each").taking(OneOf(offload_names)),
        value(&["--no-offload", "--no-offload-arch"], Equals, "A,B", Request::remove_offloads,
            "Remove these from that list").taking(OneOf(offload_names)),
        value(&["--runtime"], Equals, "RUNTIME", Request::set_runtime,
            "For printf on amdgcn: opencl (the default) or hip").taking(OneOf(|| names(Runtime::VARIANTS))),
        value(&["-mcode-object-version"], Equals, "N", Request::set_code_object_version,
            "For amdgcn: {} [default: 6]").taking(OneOf(|| names(CODE_OBJECT_VERSIONS))),
    ]},
    Section { title: "Warning options", options: &[
        switch(&["-w"], "Show no warnings", |request| request.suppress_warnings = true),
        switch(&["-Werror"], "Treat warnings as errors", |request| request.warnings_are_errors = Some(true)),
        switch(&["-Wno-error"], "Undo -Werror", |request| request.warnings_are_errors = Some(false)),
        value(&["-W"], Prefix, "NAME", Request::change_level,
            "Turn on a warning, by name or code; -Wall, -Wextra and -Weverything turn on groups; -Wno-NAME turns one \
             off, -Werror=NAME makes it an error, and -Wno-error=NAME keeps it a warning").taking(Warnings),
        ignored(&["-pedantic"], "No effect: what the specification forbids is reported by default"),
        value(&["-ferror-limit"], Equals, "COUNT", Request::set_error_limit,
            "Stop after COUNT errors in a file [default: 20; 0 for no limit]"),
    ]},
    Section { title: "Code generation options", options: &[
        switch(&["--whole-program"],
            "Keep only what the kernels reach, and export nothing else [default for a program in clspir.toml]",
            |request| request.whole_program = Some(true)),
        switch(&["--no-whole-program"], "Keep all external functions and variables, for linking",
            |request| request.whole_program = Some(false)),
        flag(&["-cl-single-precision-constant"], Flags::SINGLE_PRECISION_CONSTANT,
            "Treat floating-point literals as float"),
        flag(&["-cl-denorms-are-zero"], Flags::DENORMS_ARE_ZERO, "Allow denormals to be flushed to zero"),
        flag(&["-cl-fp32-correctly-rounded-divide-sqrt"], Flags::FP32_CORRECTLY_ROUNDED_DIVIDE_SQRT,
            "Round float division and sqrt correctly"),
        flag(&["-cl-opt-disable"], Flags::OPT_DISABLE, "Disable optimisation"),
        flag(&["-cl-strict-aliasing"], Flags::STRICT_ALIASING, "Assume the strictest aliasing rules"),
        flag(&["-cl-uniform-work-group-size"], Flags::UNIFORM_WORK_GROUP_SIZE,
            "Require the global size to be a multiple of the work-group size"),
        flag(&["-cl-no-subgroup-ifp"], Flags::NO_SUBGROUP_IFP, "Sub-groups need no independent forward progress"),
        flag(&["-cl-mad-enable"], Flags::MAD_ENABLE, "Allow a * b + c to be computed with reduced accuracy"),
        flag(&["-cl-no-signed-zeros"], Flags::NO_SIGNED_ZEROS, "Allow the sign of zero to be ignored"),
        flag(&["-cl-unsafe-math-optimizations"], Flags::UNSAFE_MATH_OPTIMIZATIONS,
            "Allow optimisations that violate IEEE 754; implies -cl-no-signed-zeros, -cl-mad-enable and \
             -cl-denorms-are-zero"),
        flag(&["-cl-finite-math-only"], Flags::FINITE_MATH_ONLY, "Assume that no value is a NaN or an infinity"),
        flag(&["-cl-fast-relaxed-math"], Flags::FAST_RELAXED_MATH,
            "Allow less accurate math functions; implies -cl-finite-math-only and -cl-unsafe-math-optimizations"),
        flag(&["-cl-kernel-arg-info"], Flags::KERNEL_ARG_INFO, "Keep the names of kernel arguments"),
        switch(&["-g", "-g1", "-g2", "-g3", "-gline-tables-only"], "Keep source lines in SPIR-V",
            |request| request.debug_info = Some(true)),
        switch(&["-g0"], "Undo -g", |request| request.debug_info = Some(false)),
        value(&["-ffile-prefix-map"], Equals, "OLD=NEW", Request::add_prefix_map,
            "Record a path that starts with OLD as starting with NEW"),
        value(&["-cl-spir-compile-options"], Separate, "TEXT", Request::set_compile_options,
            "The text of SPIR's opencl.compiler.options metadata [default: the -cl- switches that are given]"),
    ]},
    Section { title: "Options for other compilers", options: &[
        value(&["-cl-nv-arch"], Separate, "ARCH",
            |request, arch| request.add_vendor_option(&format!("-cl-nv-arch {arch}")),
            "For NVIDIA's driver; only added to the load options"),
        value(&["-cl-nv-", "-cl-intel-", "-ze-", "-cl-arm-", "-cl-qcom-", "-qcom-", "-fbin-", "-fno-bin-",
            "-save-temps"], Prefix, "...", Request::add_vendor_option,
            "For a vendor's driver; only added to the load options"),
        value(&["-x"], JoinedOrSeparate, "cl", Request::check_language, "No effect: the language is always OpenCL C"),
        ignored(&["-O", "-O0", "-O1", "-O2", "-O3", "-O4", "-Os", "-Oz", "-Og", "-disable-llvm-passes"],
            "No effect: the runtime optimises"),
        ignored(&["-finclude-default-header", "-fdeclare-opencl-builtins", "-cl-no-stdinc", "-nostdinc",
            "-fno-builtin"], "No effect: the built-ins are always declared"),
        ignored(&["-Xclang", "-nostdlib", "-nogpulib", "-ffreestanding", "-fno-discard-value-names"], "No effect"),
    ]},
]};
