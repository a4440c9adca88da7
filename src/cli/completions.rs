//! `clspir completions`
//!
//! clap has no long option with one dash. So each is given to it under a marked name, and the marks are turned into
//! the shell's own spelling afterwards.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ValueHint};
use clap_complete::Shell;

use super::{Failure, Status, help, output};
use crate::driver::rules;
use crate::options::{OptionSpec, Syntax, Values};

const ONE_DASH: &str = "ONE_DASH";

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to write the script for
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let options: Vec<_> = OptionSpec::all().map(argument).collect();
    let mut script = Vec::new();
    let mut root = help::definition(|command| command.args(&options));
    clap_complete::generate(arguments.shell, &mut root, "clspir", &mut script);
    // fish has `-o` for what it calls old-style options.
    let script = String::from_utf8_lossy(&script).replace(&format!("-l {ONE_DASH}"), "-o ");
    output::print(script.replace(&format!("--{ONE_DASH}"), "-")).map(|()| Status::Success)
}

fn argument(option: &OptionSpec) -> Arg {
    let argument = named(option.spellings[0]).help(option.help()).action(ArgAction::Append);
    match option.values {
        Values::Any if matches!(option.syntax, Syntax::Switch | Syntax::Prefix) => argument.action(ArgAction::Count),
        Values::Any => argument.value_hint(ValueHint::Other),
        Values::File => argument.value_hint(ValueHint::FilePath),
        Values::Folder => argument.value_hint(ValueHint::DirPath),
        Values::OneOf(choices) => argument.value_parser(PossibleValuesParser::new(choices())),
        Values::Warnings => {
            let names = rules().filter_map(|rule| rule.flag()).chain(["all"]);
            argument.value_parser(PossibleValuesParser::new(names.flat_map(|name| [name.into(), format!("no-{name}")])))
        }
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
