//! What `--help`, the completions and the man page say beyond clap's own definition: examples, and the compiler
//! options, which clap never parses. None of it is built unless it is asked for.

use clap::CommandFactory;

use super::arguments::Command;
use crate::options::{SECTIONS, Section};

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
  2    Bad options, or a file that cannot be read or written
  101  A bug in clspir, or too little address space";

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
  clspir build kernels -o out                 Build every program, variant and device of a folder
  clspir build -S -D RADIUS=3 blur.cl -o -    Print SPIR as text
  clspir build -dM -E blur.cl                 Print the macros";

pub const INFO: &str = "\
Examples:
  clspir info --device=nvidia blur.cl    Compare each kernel's needs with the device's limits
  clspir info --format=json .            Print those of a whole project for another program";

pub const LSP: &str = "\
Examples:
  clspir lsp                  What an editor should run
  clspir lsp -cl-std=CL3.0    The same, with an option for every file";

pub const INIT: &str = "\
Examples:
  clspir init                             Write clspir.toml in this folder
  clspir init -cl-std=CL2.0 -I include    The same, starting with these options";

pub const RECORD: &str = "\
Examples:
  clspir record -- ./app input.png    Record the builds of one run; then `clspir check .` checks them
  clspir record -- pytest tests       Add those of a test suite";

pub const RUN: &str = "\
Examples:
  clspir run -- ./app input.png                  Try a program on clspir's binaries
  clspir run --target=spirv64 -- pytest tests    The same for a test suite, with SPIR-V";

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

/// The column at which the help of a compiler option starts, and the width of the page.
const HELP_COLUMN: usize = 28;
const PAGE_WIDTH: usize = 110;

/// `run` compiles for the host's devices.
const NOT_FOR_RUN: &[&str] = &["--device", "--offload", "--no-offload"];

/// The compiler options, but those `left_out`, as sections of `--help`.
pub fn compiler_section(left_out: &[&str]) -> String {
    let section = |Section { title, options }: &Section| {
        let rows = options
            .iter()
            .filter(|option| !left_out.contains(&option.spellings[0]))
            .map(|option| row(&option.usage(), &option.help()));
        format!("{title}:{}", rows.collect::<String>())
    };
    SECTIONS.iter().map(section).collect::<Vec<_>>().join("\n\n")
}

/// A newline, `usage`, and `help` wrapped in its column.
fn row(usage: &str, help: &str) -> String {
    let mut lines = vec![format!("  {usage} ")];
    for (index, word) in help.split(' ').enumerate() {
        let used = lines.last().map_or(0, String::len);
        if index == 0 && used >= HELP_COLUMN || used + word.len() >= PAGE_WIDTH {
            lines.push(String::new());
        }
        if let Some(line) = lines.last_mut() {
            *line = format!("{line:width$} {word}", width = HELP_COLUMN - 1);
        }
    }
    lines.iter().flat_map(|line| ["\n", line.trim_end()]).collect()
}

/// The definition, after `change` to each subcommand that takes compiler options.
pub fn definition(change: impl Fn(clap::Command) -> clap::Command) -> clap::Command {
    let compiles = |command: &clap::Command| !["record", "explain", "completions", "man"].contains(&command.get_name());
    Command::command().mut_subcommands(|command| if compiles(&command) { change(command) } else { command })
}

/// The definition as `--help` shows it.
pub fn described() -> clap::Command {
    definition(|command| {
        let examples = command.get_after_help().cloned().unwrap_or_default();
        let left_out = if command.get_name() == "run" { NOT_FOR_RUN } else { &[] };
        command.after_help(format!("{}\n\n{examples}", compiler_section(left_out)))
    })
}
