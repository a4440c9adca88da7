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
//! - `lints` compares the warnings under two different types and values for the unknowns.
//!
//! Diagnostics are told apart by their rule, their place and the name that they find undeclared.

mod compilation;
mod conditions;
mod lints;
mod syntax;

use self::compilation::{Compilation, Compiler, Stage};
use self::conditions::Condition;
use self::lints::Linter;
use self::syntax::Roles;
use super::scan::Token;
use super::{Completeness, HostString, detect};
use crate::base::OrderedSet;
use crate::builtins;
use crate::diagnostic::{Diagnostic, ErrorLimit, Level, Severity};
use crate::driver::project_rules::HOST_SUPPLIED;
use crate::driver::{BuildLog, Checked, Settings, Source};
use crate::options::Request;
use crate::sema::rules::{INCOMPLETE_TYPE, UNAVAILABLE, UNKNOWN_MEMBER, UNKNOWN_TYPE};
use crate::source::FileProvider;
use crate::target::Version;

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
    conditions: Vec<Condition>,
}

impl Guesser<'_> {
    fn check(mut self, plain: Compilation) -> Verdict {
        let (compiler, plain_errors) = (self.compiler, plain.errors().count());
        let string = compiler.string;
        self.roles.presume(compiler, &plain);
        let doubts = if plain_errors > 0 { self.roles.resolve(compiler, "").doubts } else { Vec::new() };
        let mut base = if self.roles.is_empty() { plain } else { compiler.compile(&self.roles.prelude("")) };
        base.doubts = doubts;
        for (group, definitions) in conditions::guesses(&compiler.tokens, &self.request.macros) {
            let is_known = |known: &Condition| known.parsed.compiles(group) || known.definitions == definitions;
            if !base.compiles(group) && !self.conditions.iter().any(is_known) && !compiler.is_exhausted() {
                let parsed = self.roles.resolve(compiler, &definitions);
                self.conditions.extend(parsed.compiles(group).then_some(Condition { definitions, parsed }));
            }
        }

        let mut kept = self.errors(&base);
        let is_partial = kept.iter().filter(|&&keep| keep).count() < plain_errors
            || !string.placeholders.is_empty()
            || base.lacks_header;
        let is_linted = is_partial && base.doubts.is_empty();
        let lints =
            if is_linted { Linter::new(compiler, &self.roles, &base, &self.conditions).run() } else { Vec::new() };
        let unknowns = self.unknowns(&base, &kept);
        if !is_partial {
            let prelude = self.roles.prelude("");
            let is_answered = conditions::answers(&self.conditions, compiler, &base, &prelude);
            for (keep, diagnostic) in kept.iter_mut().zip(&base.checked.log.diagnostics) {
                *keep |= Stage::of(diagnostic) == Stage::Warning && !is_answered(diagnostic);
            }
        }
        let kept_by_others: Vec<_> =
            self.conditions.iter().map(|it| self.new_syntax_errors(&it.parsed, &base)).collect();
        let mut others: Vec<_> = self.conditions.into_iter().map(|condition| condition.parsed).collect();
        base.retain(&kept, string, is_partial);
        base.checked.log.diagnostics.extend(unknowns);
        others.iter_mut().zip(kept_by_others).for_each(|(other, kept)| other.retain(&kept, string, true));
        let other_logs = others.into_iter().chain(lints).map(|other| other.checked.log).collect();
        Verdict { checked: base.checked, other_logs, is_partial }
    }

    /// For each diagnostic of `base`, whether it is an error that holds whatever the unknowns are.
    fn errors(&self, base: &Compilation) -> Vec<bool> {
        let typos = self.typos(base);
        let has_unknown_members = record_bodies(&self.compiler.tokens).flatten().any(detect::is_placeholder);
        let mut alternatives = None;
        let holds = |diagnostic: &Diagnostic| match Stage::of(diagnostic) {
            Stage::Warning | Stage::Configuration => false,
            Stage::Syntax => base.is_trusted(diagnostic) && self.conditions_agree(base, diagnostic),
            Stage::Semantics if diagnostic.rule == &UNAVAILABLE && self.request.devices.is_empty() => false,
            Stage::Semantics if diagnostic.rule == &UNKNOWN_MEMBER && has_unknown_members => false,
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

    /// Whether the syntax error of `compilation` shows under each guess at the conditionals that reads its text.
    fn conditions_agree(&self, compilation: &Compilation, error: &Diagnostic) -> bool {
        self.conditions.iter().all(|condition| condition.parsed.agrees(compilation, error))
    }

    /// The compilations under other options and macros, and with other specifiers for the unknown ones.
    fn alternatives(&self) -> Vec<Compilation> {
        let specifiers = SPECIFIERS.iter().filter(|_| self.roles.has_specifiers());
        let mut all: Vec<_> =
            specifiers.map(|specifier| self.compiler.compile(&self.roles.prelude(specifier))).collect();
        all.push(self.compiler.compile(&(self.roles.prelude("") + "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")));
        all.extend(self.conditions.iter().map(|it| self.compiler.compile(&(self.roles.prelude("") + &it.definitions))));
        for version in [Version::V1_2, Version::V2_0].into_iter().filter(|_| self.request.version.is_none()) {
            let request = Request { version: Some(version), ..self.request.clone() };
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
    }

    /// For each diagnostic of `guess`, whether it is a syntax error in text that `base` skips.
    fn new_syntax_errors(&self, guess: &Compilation, base: &Compilation) -> Vec<bool> {
        let is_new = |diagnostic: &Diagnostic| {
            Stage::of(diagnostic) == Stage::Syntax
                && guess.is_trusted(diagnostic)
                && guess.offset(diagnostic.span).is_some_and(|offset| !base.compiles(offset))
                && self.conditions_agree(guess, diagnostic)
        };
        guess.checked.log.diagnostics.iter().map(is_new).collect()
    }

    /// A warning at the first use of each unknown, if the options ask for it. `kept` tells which errors are reported.
    fn unknowns(&self, base: &Compilation, kept: &[bool]) -> Vec<Diagnostic> {
        let severity = match self.compiler.input.settings.options.levels.level(&HOST_SUPPLIED) {
            Level::Off => return Vec::new(),
            Level::Warning => Severity::Warning,
            Level::Error => Severity::Error,
        };
        let dropped = base.checked.log.diagnostics.iter().zip(kept).filter(|&(_, &is_kept)| !is_kept);
        let undeclared: OrderedSet<_> = dropped.filter_map(|(error, _)| error.undeclared.as_deref()).collect();
        let tokens = self.compiler.tokens.iter().flat_map(|token| token.with_operands());
        let is_unknown = |token: &Token| {
            detect::is_placeholder(token) || self.roles.has(token.spelling()) || undeclared.contains(token.spelling())
        };
        let mut seen = OrderedSet::default();
        let warning = |token: Token| {
            let message = format!(
                "`{}` is left for the host to supply",
                self.compiler.string.with_host_spellings(token.spelling())
            );
            Diagnostic { severity, ..Diagnostic::new(&HOST_SUPPLIED, base.span(token.range()), message) }
        };
        tokens.filter(|token| is_unknown(token) && seen.insert(token.text)).map(warning).collect()
    }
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
