//! Reads the command line.
//!
//! Compiler options are spelled as for `clBuildProgram`, with one dash before a long name, which clap cannot express. So
//! a first pass hands those to a [`Request`] and translates clang's ways of choosing an action. clap reads the rest.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use super::{Failure, build, check, completions, explain, help, info, init, lsp, output, record, run};
use crate::options::{OptionError, OptionSpec, Request};
use crate::report::printable;
use crate::source::{lookalike, lookalike_advice};

/// Options with one dash that are not the compiler's.
#[rustfmt::skip]
const ACTIONS: [&str; 16] = [
    "-cc1", "-c", "-dM", "-emit-llvm", "-emit-llvm-bc", "-fsyntax-only", "-E", "-P", "-S", "-h", "-V",
    "-M", "-MM", "-MD", "-MMD", "-MP",
];

/// Those with a value, which is the next word or follows directly, and clap's names for them.
const WITH_VALUE: [(&str, &str); 3] =
    [("-MF", "--depfile="), ("-MT", "--depfile-target="), ("-MQ", "--quoted-depfile-target=")];

#[derive(Parser)]
#[command(name = "clspir", version, about, after_help = help::CLSPIR, defer = true)]
pub enum Command {
    /// Report the errors and warnings in files and folders
    #[command(after_help = help::CHECK)]
    Check(check::Arguments),
    /// Compile a source file or a folder for an OpenCL runtime
    #[command(after_help = help::BUILD)]
    Build(build::Arguments),
    /// Print each kernel's arguments, memory use and features
    #[command(after_help = help::INFO)]
    Info(info::Arguments),
    /// Serve an editor over standard input and output
    #[command(after_help = help::LSP)]
    Lsp(lsp::Arguments),
    /// Write a starting clspir.toml, and list the macros that the host seems to supply
    #[command(after_help = help::INIT)]
    Init(init::Arguments),
    /// Run a program, and note in clspir-record.json how it builds and launches its kernels
    #[command(after_help = help::RECORD)]
    Record(record::Arguments),
    /// Run a program with its kernels compiled by clspir instead of the driver
    #[command(after_help = help::RUN)]
    Run(run::Arguments),
    /// List the features and extensions that the options turn on and off, and why
    #[command(after_help = help::FEATURES)]
    Features,
    /// Explain a diagnostic, or list them all
    #[command(after_help = help::EXPLAIN)]
    Explain(explain::Arguments),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions(completions::Arguments),
    /// Print the man page
    #[command(after_help = help::MAN)]
    Man,
}

/// Gives the compiler options both as read and as written. Exits after `--help`, `--version` and the
/// errors that clap reports.
pub fn parse(words: impl Iterator<Item = OsString>) -> Result<(Command, Request, Vec<String>), Failure> {
    let mut words = words.peekable();
    let looks_like_clang = words.peek().is_some_and(|first| first.to_string_lossy().contains(['-', '.']));
    let mut partition = Partition::default();
    while let Some(word) = words.next() {
        partition.take(word, &mut words)?;
    }
    partition.choose_command(looks_like_clang);
    let Partition { request, options, rest, .. } = partition;
    Ok((parse_command(rest)?, request, options))
}

fn parse_command(mut words: Vec<OsString>) -> Result<Command, Failure> {
    words.insert(0, "clspir".into());
    Command::try_parse_from(&words).map_err(|error| match error.get(ContextKind::InvalidArg).map(ToString::to_string) {
        Some(word) if error.kind() == ErrorKind::UnknownArgument && is_unknown(&word) => unknown(&word),
        _ => print_and_exit(&words, error),
    })
}

/// Prints clap's help or error and exits. It parses again, with the compiler options added to the help and with
/// control characters escaped. Returns only if the help cannot be written.
fn print_and_exit(words: &[OsString], error: clap::Error) -> Failure {
    let words = words.iter().map(|word| printable(&word.to_string_lossy()));
    let error = help::described().try_get_matches_from(words).err().unwrap_or(error);
    match output::printed(error.print()) {
        Err(failure) if !error.use_stderr() => failure,
        _ => std::process::exit(error.exit_code()),
    }
}

/// The command line, divided between the compiler and clap.
#[derive(Default)]
struct Partition {
    request: Request,
    /// The words that went into `request`.
    options: Vec<String>,
    /// Those of [`ACTIONS`] that were given.
    actions: Vec<&'static str>,
    /// The words for clap.
    rest: Vec<OsString>,
}

impl Partition {
    fn take(&mut self, word: OsString, later: &mut impl Iterator<Item = OsString>) -> Result<(), Failure> {
        let text = word.to_string_lossy();
        if let Some(action) = ACTIONS.iter().find(|&&action| action == text) {
            self.actions.push(action);
        } else if text == "--" {
            self.rest.extend([word].into_iter().chain(later));
        } else if let Some((short, long)) = WITH_VALUE.iter().find(|(short, _)| text.starts_with(short)) {
            let value =
                if text == *short { later.next() } else { word.to_str().map(|word| word[short.len()..].into()) };
            let value = value.ok_or_else(|| Failure::new(format!("`{short}` needs a value"), None))?;
            self.rest.push(OsString::from_iter([OsString::from(long), value]));
        } else if text == "-o" {
            self.rest.extend([word].into_iter().chain(later.next()));
        } else if text.chars().next().and_then(lookalike).is_some() && !Path::new(&word).exists() {
            return Err(Failure::new(format!("`{text}` is neither an option nor a file"), lookalike_advice(&text)));
        } else if text == "-" || text.starts_with("-o") && !lacks_dash(&text) || !text.starts_with('-') {
            self.rest.push(word);
        } else {
            let mut is_unicode = word.to_str().is_some();
            let values = later.inspect(|value| is_unicode &= value.to_str().is_some());
            let mut option = vec![text.to_string()];
            let mut values = values.map(|value| option.push_mut(value.to_string_lossy().into_owned()).clone());
            match self.request.take(&text, &mut values)? {
                true if is_unicode => self.options.append(&mut option),
                true => return Err(Failure::new(format!("the value of `{text}` is not UTF-8"), None)),
                false if text.starts_with("--") => self.rest.push(word),
                false => return Err(unknown(&text)),
            }
        }
        Ok(())
    }

    /// Puts the subcommand at the start of `rest`, and after it the actions as clap spells them.
    fn choose_command(&mut self, looks_like_clang: bool) {
        let has = |action| self.actions.contains(&action);
        let first = self.rest.first().and_then(|word| word.to_str());
        let named = first.filter(|word| Command::has_subcommand(word) || *word == "help");
        let asks_for_help = first.map_or(has("-h") || has("-V"), |word| ["--help", "--version"].contains(&word));
        let writes = ["-emit-llvm", "-emit-llvm-bc", "-S"].into_iter().any(has);
        let implied = match named {
            None if asks_for_help || !looks_like_clang => None,
            None | Some("check") if ["-E", "-M", "-MM"].into_iter().any(has) => Some("build"),
            None if has("-fsyntax-only") || has("-cc1") && !writes => Some("check"),
            None => Some("build"),
            Some(_) => None,
        };
        let translated = self.actions.iter().filter_map(|&action| match action {
            "-emit-llvm" if has("-cc1") => Some("-S"),
            "-dM" => Some("--macros"),
            "-M" | "-MM" => Some("--only-dependencies"),
            "-MD" | "-MMD" => Some("--dependencies"),
            "-MP" => Some("--phony-headers"),
            "-cc1" | "-c" | "-emit-llvm" | "-emit-llvm-bc" | "-fsyntax-only" => None,
            _ => Some(action),
        });
        let replaced = ..usize::from(named.is_some());
        // clang's command line holds all the options.
        let as_clang = (implied.is_some() && named.is_none()).then_some("--no-config");
        let start: Vec<_> =
            implied.or(named).into_iter().chain(as_clang).chain(translated).map(OsString::from).collect();
        self.rest.splice(replaced, start);
    }
}

/// The options that clap reads, for any subcommand.
fn long_options() -> Vec<String> {
    let mut root = Command::command();
    root.build();
    let longs =
        root.get_subcommands().flat_map(|command| command.get_arguments()).filter_map(|option| option.get_long());
    longs.chain(["version"]).map(|name| format!("--{name}")).collect()
}

/// Whether `word` is a long option with only one dash, such as `-offload=spirv64`, and so no `-oFILE`.
fn lacks_dash(word: &str) -> bool {
    let name = format!("-{}", word.split_once('=').map_or(word, |(name, _)| name));
    OptionSpec::all().any(|option| option.spellings.contains(&name.as_str())) || long_options().contains(&name)
}

fn is_unknown(word: &str) -> bool {
    word.starts_with("--") && !long_options().iter().any(|option| option == word)
}

fn unknown(word: &str) -> Failure {
    OptionError::unknown(word, long_options().iter().map(String::as_str).chain(ACTIONS)).into()
}
