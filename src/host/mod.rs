//! OpenCL C in the strings of C, C++, Python and Rust programs.
//!
//! [`may_hold_kernels`] is a byte search that most files fail. For the others, [`strings`] evaluates the file's string
//! expressions as far as they are constant. Each result is a [`Source`] whose origin maps it back to the host file.
//! [`check`] compiles one, and reports only what holds whatever the host adds at run time.

mod detect;
mod extract;
mod partial;
mod scan;

pub use detect::{
    Language, has_extension, has_kernel, has_opencl_extension, has_source_extension, is_host_code, is_wrapped,
    kernel_names, may_hold_kernels,
};
pub use extract::{Error, MAX_FILE_SIZE, MappedText, strings};
pub use partial::{Input, Verdict, check};
pub use scan::is_name_byte;

use crate::driver::Source;
use crate::options::Request;

/// How the name starts that stands for a placeholder in the text of a [`HostString`].
const PLACEHOLDER_PREFIX: &str = "__host_placeholder_";

/// The value of one string expression.
#[derive(Clone, Debug)]
pub struct HostString {
    /// The variable or macro that holds it, or the function that returns it.
    pub name: Option<String>,
    /// Its text, with a name for each placeholder. The path is that of the host file.
    pub source: Source,
    /// The host's spelling of each placeholder, such as `{size}` or `%s`.
    pub placeholders: Vec<String>,
    /// The names of the kernels that it defines, whether or not `#if` skips them.
    pub kernels: Vec<String>,
    /// The literal options of the call that builds it.
    pub options: Request,
    pub completeness: Completeness,
    /// Whether it is checked when no config names it: it holds a kernel, and no longer string of its file holds it.
    pub is_program: bool,
}

/// How much of what the runtime gets is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Completeness {
    /// The host builds exactly this text with exactly these options.
    Complete,
    /// The host may add declarations, macros and options, and fills in the placeholders.
    Open,
    /// The host goes on to close its braces or conditionals, so it cannot be parsed alone.
    Fragment,
}

impl HostString {
    /// Its name, or else that of its first kernel.
    pub fn label(&self) -> &str {
        self.name.as_ref().or(self.kernels.first()).map_or("unnamed", String::as_str)
    }

    /// `text` with each placeholder as the host spells it.
    pub fn with_host_spellings(&self, text: &str) -> String {
        respell(text, &self.placeholders)
    }
}

fn respell(text: &str, placeholders: &[String]) -> String {
    let mut parts = text.split(PLACEHOLDER_PREFIX);
    let mut spelled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let index = part[..part.len() - rest.len()].parse::<usize>().ok();
        spelled.extend([index.and_then(|index| placeholders.get(index)).map_or("", String::as_str), rest]);
    }
    spelled
}
