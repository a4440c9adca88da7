//! Lints a string that has unknowns. The lints need valid functions, so each unknown gets a stand-in.

use super::compilation::{Compilation, Compiler, Stage};
use super::conditions::{self, Condition};
use super::syntax::{Role, Roles, UNKNOWN};
use crate::base::OrderedMap;
use crate::diagnostic::{Diagnostic, Rule};
use crate::driver::UNUSED_SUPPRESSION;
use crate::host::detect::is_placeholder;
use crate::host::scan::Token;
use crate::sema::rules::UNKNOWN_TYPE;

/// A type and a value for the unknowns. A warning must hold for both.
const STAND_INS: [(&str, &str); 2] = [("float", "256"), ("int", "8")];

/// How an undeclared name is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Value,
    Call,
    Type,
}

pub struct Linter<'a> {
    compiler: &'a Compiler<'a>,
    roles: &'a Roles<'a>,
    conditions: &'a [Condition],
    uses: OrderedMap<&'a str, Use>,
}

impl<'a> Linter<'a> {
    /// `base` is the compilation under `roles`, and `conditions` bring in the text which it skips.
    pub fn new(
        compiler: &'a Compiler<'a>,
        roles: &'a Roles<'a>,
        base: &'a Compilation,
        conditions: &'a [Condition],
    ) -> Self {
        let mut uses = OrderedMap::default();
        for error in base.errors() {
            let (Some(name), Some(bytes)) = (error.undeclared.as_deref(), base.range(error.span)) else { continue };
            let found = match compiler.tokens.get(compiler.index_at(bytes.end)) {
                _ if roles.has(name) || name == UNKNOWN => continue,
                _ if error.rule == &UNKNOWN_TYPE => Use::Type,
                Some(next) if next.is("(") => Use::Call,
                _ => Use::Value,
            };
            let known = uses.entry(name).or_insert(found);
            *known = found.max(*known);
        }
        uses.extend(roles.with_role(Role::Type).map(|name| (name, Use::Type)));
        Self { compiler, roles, conditions, uses }
    }

    /// Compilations with only the warnings that hold whatever the unknowns are. An unknown call or statement may do
    /// anything, so the first leaves its function invalid, and the second drops it and the lints that it could answer.
    pub fn run(&self) -> Vec<Compilation> {
        let has_unknown_code = self.uses.values().any(|&found| found == Use::Call)
            || self.roles.with_role(Role::Statement).next().is_some();
        [false].into_iter().chain(has_unknown_code.then_some(true)).map(|drops_code| self.compare(drops_code)).collect()
    }

    fn compare(&self, drops_code: bool) -> Compilation {
        let preludes = STAND_INS.map(|(ty, value)| {
            let declaration = |(name, found): (&&str, &Use)| match found {
                Use::Type => format!("typedef {ty} {name};\n"),
                Use::Value => format!("#define {name} {value}\n"),
                Use::Call if drops_code => format!("#define {name}(...) {value}\n"),
                Use::Call => String::new(),
            };
            let statement = if drops_code { format!("#define {UNKNOWN}()\n") } else { String::new() };
            self.roles.macros("") + &statement + &self.uses.iter().map(declaration).collect::<String>()
        });
        let [mut first, second] = preludes.each_ref().map(|prelude| self.compiler.compile(prelude));
        let is_answered = conditions::answers(self.conditions, self.compiler, &first, &preludes[0]);
        let holds = |warning: &Diagnostic| {
            let needs_more = needs_all_declarations(warning.rule) || drops_code && needs_all_statements(warning.rule);
            Stage::of(warning) == Stage::Warning
                && !needs_more
                && !first.is_in_prelude(warning)
                && !self.points_at_unknown(&first, warning)
                && second.agrees(&first, warning)
                && !is_answered(warning)
        };
        let kept: Vec<_> = first.checked.log.diagnostics.iter().map(holds).collect();
        drop(is_answered);
        first.retain(&kept, self.compiler.string, true);
        first
    }

    fn points_at_unknown(&self, compilation: &Compilation, warning: &Diagnostic) -> bool {
        let is_unknown = |token: &Token| {
            self.uses.get(token.spelling()).is_some_and(|&found| found != Use::Type)
                || is_placeholder(token)
                || token.operands().any(|inner| is_placeholder(&inner))
        };
        compilation.range(warning.span).is_some_and(|bytes| {
            let start = bytes.start.saturating_sub(usize::from(bytes.is_empty()));
            let is_unknown_string = |token: &Token| self.roles.with_role(Role::String).any(|name| token.is(name));
            self.compiler.tokens_in(start..bytes.end).iter().any(is_unknown)
                || self.compiler.statement_at(start).iter().any(is_unknown_string)
        })
    }
}

/// Whether `rule` finds something unused or missing, which may be in the text that the host adds.
fn needs_all_declarations(rule: &Rule) -> bool {
    use crate::sema::warnings::*;
    let unused = [&UNUSED_VARIABLE, &UNUSED_BUT_SET, &UNUSED_PARAMETER, &UNUSED_FUNCTION, &UNUSED_LABEL, &UNUSED_VALUE];
    let others = [&UNUSED_COMPARISON, &UNUSED_SUPPRESSION, &RETURN_TYPE, &UNDEFINED_INTERNAL, &EXCESS_INITIALIZERS];
    unused.contains(&rule) || others.contains(&rule)
}

/// Whether an assignment or a barrier in unknown code could answer `rule`.
fn needs_all_statements(rule: &Rule) -> bool {
    use crate::lint::rules::*;
    let races = [&LOCAL_RACE, &WRONG_FENCE, &COPY_NOT_AWAITED, &LOCK_STEP, &GLOBAL_RACE, &UNDECIDED_RACE];
    races.contains(&rule) || [&UNINITIALIZED, &SOMETIMES_UNINITIALIZED, &UNINITIALIZED_LOCAL].contains(&rule)
}
