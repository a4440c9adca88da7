//! Checks a string of which the host supplies a part.
//!
//! A placeholder or an undeclared name is an *unknown*, and so is a macro that a conditional tests. The text is
//! compiled under several guesses at the unknowns, each given as a prelude of macros, and **a diagnostic is reported
//! only if no guess makes it go away**:
//!
//! - `syntax` finds a grammatical role for each unknown under which the text parses.
//! - `conditions` makes guesses that bring in the groups which conditionals skip, so that all text is parsed.
//! - An unknown that stays undeclared has the error type, on which the checker reports nothing. The errors that remain
//!   must also hold with other address spaces in place of unknown specifiers, and under other options.
//! - The lints need valid functions, so they run with two different types and values for the unknowns, and must agree.
//!
//! Diagnostics are told apart by their rule, their place and the name that they find undeclared.

mod compilation;
mod conditions;
mod syntax;

use std::ops::Range;

use self::compilation::{Compilation, Compiler, Stage};
use self::syntax::{Role, Roles};
use super::scan::{Kind, Token};
use super::{Completeness, HostString, detect};
use crate::base::OrderedMap;
use crate::builtins;
use crate::diagnostic::{Diagnostic, ErrorLimit};
use crate::driver::{BuildLog, Checked, Settings, Source, UNUSED_SUPPRESSION};
use crate::options::Request;
use crate::sema::rules::{INCOMPLETE_TYPE, UNKNOWN_MEMBER, UNKNOWN_TYPE};
use crate::source::FileProvider;
use crate::target::Version;

/// The type and the value that stand for unknowns in each of the runs for the lints.
const STAND_INS: [(&str, &str); 2] = [("float", "256"), ("int", "8")];
/// What an unknown specifier may be.
const SPECIFIERS: [&str; 4] = ["__global", "__local", "__constant", "__kernel"];

pub struct Verdict {
    /// The compilation with no guess at conditionals.
    pub checked: Checked,
    /// Further diagnostics, from other compilations.
    pub other_logs: Vec<BuildLog>,
    /// Whether unknowns kept some of the text from being checked.
    pub is_partial: bool,
}

/// A program with a string of which the host may supply a part.
pub struct Input<'a> {
    pub before: &'a [Source],
    pub string: &'a HostString,
    pub after: &'a [Source],
    /// What `settings` were made from, with the string's own options.
    pub request: &'a Request,
    pub settings: &'a Settings,
    pub files: &'a dyn FileProvider,
}

/// Call it within [`on_deep_stack`](crate::driver::on_deep_stack).
pub fn check(input: &Input) -> Verdict {
    let compiler = Compiler::new(input);
    let mut plain = compiler.compile("");
    let mut verdict = match input.string.completeness {
        Completeness::Complete if !plain.lacks_header => {
            Verdict { checked: plain.checked, other_logs: Vec::new(), is_partial: false }
        }
        Completeness::Fragment => {
            plain.checked.log.diagnostics.clear();
            Verdict { checked: plain.checked, other_logs: Vec::new(), is_partial: true }
        }
        _ => Guesser { compiler: &compiler, request: input.request, roles: Roles::default(), conditions: Vec::new() }
            .check(plain),
    };
    verdict.checked.log.error_limit = ErrorLimit::new(input.settings.options.error_limit);
    verdict
}

struct Guesser<'a> {
    compiler: &'a Compiler<'a>,
    request: &'a Request,
    roles: Roles<'a>,
    /// The definitions that bring in text which conditionals skip.
    conditions: Vec<String>,
}

impl Guesser<'_> {
    fn check(mut self, plain: Compilation) -> Verdict {
        let (compiler, plain_errors) = (self.compiler, plain.errors().count());
        let string = compiler.string;
        self.roles.learn_types(compiler, &plain);
        let doubts = if plain_errors > 0 { self.roles.resolve(compiler, "").doubts } else { Vec::new() };
        let mut base = if self.roles.is_empty() { plain } else { compiler.compile(&self.roles.prelude("")) };
        base.doubts = doubts;
        let mut others: Vec<Compilation> = Vec::new();
        for (group, definitions) in conditions::guesses(&compiler.tokens) {
            let is_new = !base.compiles(group) && !others.iter().any(|other| other.compiles(group));
            if is_new && !compiler.is_exhausted() && !self.conditions.contains(&definitions) {
                let other = self.roles.resolve(compiler, &definitions);
                if other.compiles(group) {
                    others.push(other);
                    self.conditions.push(definitions);
                }
            }
        }

        let mut kept = self.errors(&base, &others);
        let is_partial = kept.iter().filter(|&&keep| keep).count() < plain_errors
            || !string.placeholders.is_empty()
            || base.lacks_header;
        let lints = is_partial.then(|| self.lint(&base, &others));
        for (keep, diagnostic) in kept.iter_mut().zip(&base.checked.log.diagnostics) {
            *keep |= !is_partial && Stage::of(diagnostic) == Stage::Warning && !spans_guess(&base, diagnostic, &others);
        }
        let kept_by_others: Vec<_> = others.iter().map(|other| self.new_syntax_errors(other, &base, &others)).collect();
        base.retain(&kept, string, is_partial);
        others.iter_mut().zip(kept_by_others).for_each(|(other, kept)| other.retain(&kept, string, true));
        let other_logs = others.into_iter().chain(lints).map(|other| other.checked.log).collect();
        Verdict { checked: base.checked, other_logs, is_partial }
    }

    /// For each diagnostic of `base`, whether it is an error that holds whatever the unknowns are.
    fn errors(&self, base: &Compilation, others: &[Compilation]) -> Vec<bool> {
        let typos = self.typos(base);
        let mut alternatives = None;
        let holds = |diagnostic: &Diagnostic| match Stage::of(diagnostic) {
            Stage::Warning | Stage::Configuration => false,
            Stage::Syntax => base.is_trusted(diagnostic) && others.iter().all(|other| other.agrees(base, diagnostic)),
            Stage::Semantics => {
                let is_certain =
                    if diagnostic.undeclared.is_some() { typos } else { !self.involves_unknown(base, diagnostic) };
                let mut guesses = || {
                    alternatives
                        .get_or_insert_with(|| self.alternatives())
                        .iter()
                        .all(|guess| guess.agrees(base, diagnostic))
                };
                is_certain && base.doubts.is_empty() && base.offset(diagnostic.span).is_some() && guesses()
            }
        };
        base.checked.log.diagnostics.iter().map(holds).collect()
    }

    /// The compilations under other options and macros, and with other specifiers for the unknown ones.
    fn alternatives(&self) -> Vec<Compilation> {
        let specifiers = SPECIFIERS.iter().filter(|_| self.roles.has_specifiers());
        let mut all: Vec<_> =
            specifiers.map(|specifier| self.compiler.compile(&self.roles.prelude(specifier))).collect();
        all.push(self.compiler.compile(&(self.roles.prelude("") + "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")));
        all.extend(self.conditions.iter().map(|it| self.compiler.compile(&(self.roles.prelude("") + it))));
        for version in [Version::V1_2, Version::V2_0, Version::V3_0] {
            let mut request = Request { version: self.request.version.or(Some(version)), ..self.request.clone() };
            if request.devices.is_empty() {
                request.extensions.splice(..0, Request::parse(["-cl-ext=+all"]).unwrap_or_default().extensions);
            }
            let settings = Settings::with_files(&request, self.compiler.input.files);
            all.extend(settings.map(|settings| self.compiler.compile_with(&settings, &self.roles.prelude(""))));
        }
        all
    }

    /// Whether the undeclared names are misspellings rather than the host's: there is one, which is used once and is
    /// close to a known name, in a text that lacks nothing else.
    fn typos(&self, base: &Compilation) -> bool {
        let undeclared: Vec<_> = base.errors().filter(|error| error.undeclared.is_some()).collect();
        let [Diagnostic { undeclared: Some(name), fix: Some(fix), .. }] = undeclared[..] else { return false };
        let tokens = &self.compiler.tokens;
        let &[index] = self.compiler.uses(name) else { return false };
        let is_call = tokens.get(index + 1).is_some_and(|next| next.is("("));
        let is_like_builtin = fix.edits.iter().any(|(_, meant)| meant.contains('_') && builtins::find(meant).is_some());
        let lacks_more = base.lacks_header || !self.compiler.string.placeholders.is_empty();
        !lacks_more
            && !tokens[index].is_upper_case()
            && undeclared[0].rule != &UNKNOWN_TYPE
            && (!is_call || is_like_builtin)
    }

    /// Whether an unknown stands where `diagnostic` points, or in a declaration that it refers to.
    fn involves_unknown(&self, base: &Compilation, diagnostic: &Diagnostic) -> bool {
        let compiler = self.compiler;
        let is_unknown = |token: &Token| {
            detect::is_placeholder(token) || self.roles.has(token.spelling()) || compiler.may_be_macro(token)
        };
        let own = base.range(diagnostic.span).map_or(&[][..], |range| compiler.tokens_in(range));
        let labels = diagnostic.labels.iter().filter_map(|label| base.offset(label.span));
        own.iter().any(is_unknown)
            || own
                .first()
                .and_then(|first| compiler.statement_at(first.start).first())
                .is_some_and(detect::is_placeholder)
            || labels.flat_map(|offset| compiler.statement_at(offset)).any(detect::is_placeholder)
            || diagnostic.rule == &INCOMPLETE_TYPE
            || diagnostic.rule == &UNKNOWN_MEMBER
                && record_bodies(&compiler.tokens).flatten().any(detect::is_placeholder)
    }

    /// For each diagnostic of `guess`, whether it is a syntax error in text that `base` skips.
    fn new_syntax_errors(&self, guess: &Compilation, base: &Compilation, others: &[Compilation]) -> Vec<bool> {
        let is_new = |diagnostic: &Diagnostic| {
            Stage::of(diagnostic) == Stage::Syntax
                && guess.is_trusted(diagnostic)
                && guess.offset(diagnostic.span).is_some_and(|offset| !base.compiles(offset))
                && others.iter().all(|other| other.agrees(guess, diagnostic))
        };
        guess.checked.log.diagnostics.iter().map(is_new).collect()
    }

    /// A compilation with only the warnings that hold for all [`STAND_INS`].
    fn lint(&self, base: &Compilation, others: &[Compilation]) -> Compilation {
        let mut is_type = OrderedMap::default();
        for error in base.errors() {
            let Some(name) = &error.undeclared else { continue };
            let next = base.range(error.span).and_then(|range| self.compiler.tokens_in(range.end..usize::MAX).first());
            // An unknown function may do anything, so its callers stay unchecked.
            if base.offset(error.span).is_some()
                && (error.rule == &UNKNOWN_TYPE || !next.is_some_and(|next| next.is("(")))
            {
                *is_type.entry(name.as_str()).or_default() |= error.rule == &UNKNOWN_TYPE;
            }
        }
        is_type.retain(|name, _| !self.roles.has(name) && *name != syntax::UNKNOWN);
        is_type.extend(self.roles.with_role(Role::Type).map(|name| (name, true)));
        let [mut first, second] = STAND_INS.map(|(ty, value)| {
            let mut prelude = self.roles.macros("");
            for (name, &is_type) in &is_type {
                prelude +=
                    &if is_type { format!("typedef {ty} {name};\n") } else { format!("#define {name} {value}\n") };
            }
            self.compiler.compile(&prelude)
        });
        let is_stand_in = |token: &Token| token.kind == Kind::Name && is_type.get(token.spelling()) == Some(&false);
        let holds = |warning: &Diagnostic| {
            // What is unused or missing here may be in the text that the host adds.
            let needs_all_text = warning.rule == &UNUSED_SUPPRESSION
                || ["unused-", "return-type", "undefined-", "excess-"]
                    .iter()
                    .any(|family| warning.rule.name.starts_with(family));
            let is_independent = |range: Range<usize>| {
                let tokens =
                    self.compiler.tokens_in(range.start.saturating_sub(usize::from(range.is_empty()))..range.end);
                !tokens.iter().any(|token| {
                    is_stand_in(token)
                        || detect::is_placeholder(token)
                        || token.operands().any(|inner| detect::is_placeholder(&inner))
                })
            };
            Stage::of(warning) == Stage::Warning
                && !needs_all_text
                && base.doubts.is_empty()
                && !first.is_in_prelude(warning)
                && first.range(warning.span).is_none_or(is_independent)
                && !spans_guess(&first, warning, others)
                && second.agrees(&first, warning)
        };
        let kept: Vec<_> = first.checked.log.diagnostics.iter().map(holds).collect();
        first.retain(&kept, self.compiler.string, true);
        first
    }
}

/// Whether text that only one of `guesses` compiles lies between the places of `warning`, and so may answer it.
fn spans_guess(compilation: &Compilation, warning: &Diagnostic, guesses: &[Compilation]) -> bool {
    let spans = warning.labels.iter().map(|label| label.span).chain([warning.span]);
    let offsets = spans.filter_map(|span| compilation.offset(span));
    let between = offsets.clone().min().unwrap_or(0)..offsets.max().unwrap_or(0);
    compilation.skipped_in(between).any(|text| guesses.iter().any(|guess| guess.compiles(text.start + 1)))
}

/// The tokens of each struct and union, up to its first `}`.
fn record_bodies<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    tokens.split(|token| token.is("}")).filter_map(|block| {
        let open = block.iter().rposition(|token| token.is("{"))?;
        block[open.saturating_sub(2)..open]
            .iter()
            .any(|token| token.is_any(&["struct", "union"]))
            .then(|| &block[open..])
    })
}
