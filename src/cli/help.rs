//! What `--help`, the completions and the man page say beyond clap's own definition: examples, and the compiler
//! options, which clap never parses. None of it is built unless it is asked for.

use clap::{CommandFactory, ValueHint};
use strum::VariantArray;

use super::arguments::Command;
use crate::driver::rules;
use crate::options::{SPIRV_VERSIONS, SWITCHES};
use crate::target::{Device, Dialect, Processor, Runtime, Target, Version};

pub const CLSPIR: &str = "\
Examples:
  clspir check blur.cl               Report errors and warnings
  clspir build blur.cl -o blur.bc    Write SPIR
  clspir explain W0801               Read about a diagnostic
  clspir help build                  Read about a command

Without a command, the arguments are taken as clang takes them:
  clspir -cc1 -emit-llvm-bc -triple spir-unknown-unknown blur.cl -o blur.bc

Exit status:
  0    No errors
  1    Errors in the source
  2    Bad options, or a file that cannot be read or written";

pub const CHECK: &str = "\
Examples:
  clspir check blur.cl                               Report errors and warnings
  clspir check -cl-std=CL3.0 -cl-ext=-all blur.cl    The same, with no optional feature
  clspir check --device=nvidia --device=pocl .       Check a whole project for two devices
  clspir check --deny-warnings --format=github .     Annotate a pull request, and fail on any finding";

pub const BUILD: &str = "\
Examples:
  clspir build blur.cl -o blur.bc             Write SPIR
  clspir build --target=spirv64 blur.cl       Write SPIR-V to blur.spv
  clspir build --device=pocl blur.cl          Write what that device loads
  clspir build -mcpu=gfx1030 -MD blur.cl      Write bitcode for an AMD GPU, and blur.d
  clspir build --offload=spirv64,sm_90 a.cl   Write a-spirv64.spv and a-sm_90.bc
  clspir build -S -D RADIUS=3 blur.cl -o -    Print SPIR as text
  clspir build -dM -E blur.cl                 Print the macros";

pub const INFO: &str = "\
Examples:
  clspir info --device=nvidia blur.cl    Compare each kernel's needs with the device's limits
  clspir info --format=json blur.cl      Print them for another program";

pub const LSP: &str = "\
Examples:
  clspir lsp                  What an editor should run
  clspir lsp -cl-std=CL3.0    The same, with an option for every file";

pub const INIT: &str = "\
Examples:
  clspir init                             Write clspir.toml in this folder
  clspir init -cl-std=CL2.0 -I include    The same, starting with these options";

pub const FEATURES: &str = "\
Examples:
  clspir features --device=nvidia               What a device has
  clspir features -cl-std=CL3.0 -cl-ext=-all    What is left with no optional feature";

pub const EXPLAIN: &str = "\
Examples:
  clspir explain                    List every code and name
  clspir explain E0416              Read about one, by its code
  clspir explain unused-variable    Or by its name";

pub const COMPLETIONS: &str = "\
Examples:
  source <(clspir completions bash)    In ~/.bashrc
  source <(clspir completions zsh)     In ~/.zshrc, after compinit
  clspir completions fish | source     In ~/.config/fish/config.fish";

pub const MAN: &str = "\
Examples:
  clspir man | man -l -                            Read it
  clspir man > ~/.local/share/man/man1/clspir.1    Install it";

pub struct CompilerOption {
    /// With its dashes, and with what stands between it and a value.
    pub prefix: &'static str,
    /// The name of its value; empty for a switch.
    pub value: &'static str,
    pub help: String,
    /// The values to complete. Where there are none, `hint` tells what a value is.
    pub choices: Vec<String>,
    pub hint: ValueHint,
}

pub fn compiler_options() -> Vec<CompilerOption> {
    fn names(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
        values.into_iter().map(|value| value.to_string()).collect()
    }
    let plain = |prefix, value, help: &str| CompilerOption {
        prefix,
        value,
        help: help.into(),
        choices: Vec::new(),
        hint: ValueHint::Other,
    };
    let one_of = |prefix, value, help: &str, choices: Vec<String>| {
        let help = help.replace("{}", &choices.join(", "));
        CompilerOption { choices, ..plain(prefix, value, &help) }
    };
    let versions = names(Version::VARIANTS.iter().map(|version| format!("CL{version}")));
    let devices = names(Device::built_in_names());
    let targets = names(Target::ALL.iter().map(|target| target.name));
    let processors = names(Processor::all().map(|(name, _)| name));
    let offloads = [&targets[..], &processors].concat();
    let warnings = rules().filter_map(|rule| rule.flag()).flat_map(|name| [name.to_owned(), format!("no-{name}")]);
    let levels = names(["all", "error"]).into_iter().chain(warnings).collect();
    vec![
        plain("-D ", "NAME[=VALUE]", "Define a macro"),
        plain("-U ", "NAME", "Undefine a macro"),
        CompilerOption { hint: ValueHint::DirPath, ..plain("-I ", "FOLDER", "Search FOLDER for includes") },
        CompilerOption { hint: ValueHint::FilePath, ..plain("-include ", "FILE", "Read FILE before the source") },
        one_of("-cl-std=", "VERSION", "{} [default: CL1.2]", versions),
        plain("-cl-ext=", "+NAME,-NAME", "Turn features and extensions on and off; NAME may be `all`"),
        one_of("--device=", "NAME|FILE", "{},\nor a file with the output of `clinfo --json`", devices),
        one_of("--target=", "TARGET", "{} [default: spir64]", targets),
        one_of(
            "--dialect=",
            "DIALECT",
            "khronos (the default), or clang for PoCL 3 and Oclgrind",
            names(Dialect::VARIANTS),
        ),
        one_of("--spirv-version=", "VERSION", "{} [default: the lowest that will do]", names(SPIRV_VERSIONS)),
        one_of("-mcpu=", "PROCESSOR", "The GPU, such as gfx1030, cypress or sm_90", processors),
        one_of("--offload=", "A,B", "With build: several targets or processors, one file each", offloads.clone()),
        one_of("--no-offload=", "A", "Take one away from that list", offloads),
        one_of("--runtime=", "RUNTIME", "opencl (the default), or hip for printf on amdgcn", names(Runtime::VARIANTS)),
        one_of("-mcode-object-version=", "N", "{} [default: 6], for amdgcn", names(4..=6)),
        plain("-ffile-prefix-map=", "A=B", "Record a path that starts with A as starting with B"),
        plain("-g", "", "Keep source lines in SPIR-V"),
        plain("-w", "", "No warnings"),
        one_of(
            "-W",
            "NAME",
            "Turn a warning on, or off with -Wno-NAME; -Wall turns on more;\n-Werror and -Werror=NAME make errors of them",
            levels,
        ),
        plain("-ferror-limit=", "COUNT", "Stop after COUNT errors [default: 20; 0 for no limit]"),
    ]
}

/// The options of `clBuildProgram` that take no value.
pub fn switches() -> impl Iterator<Item = &'static str> {
    SWITCHES.iter().map(|&(spelling, _)| spelling)
}

/// The compiler options as a section of `--help`.
pub fn compiler_section() -> String {
    let rows = compiler_options().into_iter().map(|CompilerOption { prefix, value, help, .. }| {
        format!("\n  {:25}{}", [prefix, value].concat(), help.replace('\n', &format!("\n{:27}", "")))
    });
    let switches: Vec<_> = switches().collect();
    let switches: String = switches.chunks(3).map(|line| format!("\n  {}", line.join("  "))).collect();
    format!("Compiler options:{}\n\nSwitches of clBuildProgram:{switches}", rows.collect::<String>())
}

/// The definition, after `change` to each subcommand that takes compiler options.
pub fn definition(change: impl Fn(clap::Command) -> clap::Command) -> clap::Command {
    let compiles = |command: &clap::Command| !["explain", "completions", "man"].contains(&command.get_name());
    Command::command().mut_subcommands(|command| if compiles(&command) { change(command) } else { command })
}

/// The definition as `--help` shows it.
pub fn described() -> clap::Command {
    definition(|command| {
        let examples = command.get_after_help().cloned().unwrap_or_default();
        command.after_help(format!("{}\n\n{examples}", compiler_section()))
    })
}
