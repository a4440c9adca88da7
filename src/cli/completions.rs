//! `clspir completions`
//!
//! clap has no long option with one dash. So each is given to it under a marked name, and the marks are turned into
//! the shell's own spelling afterwards.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction};
use clap_complete::Shell;

use super::help::{self, CompilerOption};
use super::{Failure, Status, output};

const ONE_DASH: &str = "ONE_DASH";

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to write the script for
    shell: Shell,
}

#[cold]
pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let switches =
        help::switches().map(|spelling| named(spelling).help("As for clBuildProgram").action(ArgAction::Count));
    let options: Vec<_> = help::compiler_options().into_iter().map(argument).chain(switches).collect();
    let mut script = Vec::new();
    let mut root = help::definition(|command| command.args(&options));
    clap_complete::generate(arguments.shell, &mut root, "clspir", &mut script);
    // fish has `-o` for what it calls old-style options.
    let script = String::from_utf8_lossy(&script).replace(&format!("-l {ONE_DASH}"), "-o ");
    output::print(script.replace(&format!("--{ONE_DASH}"), "-")).map(|()| Status::Success)
}

fn argument(CompilerOption { prefix, value, help, choices, hint }: CompilerOption) -> Arg {
    let argument = named(prefix.trim_end_matches([' ', '='])).help(help.replace('\n', " "));
    if value.is_empty() {
        argument.action(ArgAction::Count)
    } else if choices.is_empty() {
        argument.action(ArgAction::Append).value_hint(hint)
    } else {
        argument.action(ArgAction::Append).value_parser(PossibleValuesParser::new(choices))
    }
}

fn named(spelling: &'static str) -> Arg {
    let argument = Arg::new(spelling);
    match spelling.as_bytes() {
        &[b'-', letter] => argument.short(char::from(letter)),
        [b'-', b'-', ..] => argument.long(&spelling[2..]),
        _ => argument.long(spelling.replacen('-', ONE_DASH, 1)),
    }
}
