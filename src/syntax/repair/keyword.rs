//! Keywords that stand where a name belongs (OpenCL C 6.3.9; C99 6.4.1p2).

use super::Edit;
use super::candidates::{Candidate, cost};
use crate::base::Symbol;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Basic, Modifier};
use crate::syntax::terminal::Terminal;
use crate::syntax::{Parser, rules};

/// The keywords that are ordinary names in C, and so turn up as names in ported code.
const OPENCL_KEYWORDS: [&str; 12] = [
    "constant",
    "generic",
    "global",
    "half",
    "kernel",
    "local",
    "pipe",
    "private",
    "read_only",
    "read_write",
    "vec_step",
    "write_only",
];

impl Parser {
    /// The spelling of the lexeme at `index`, if it is a keyword.
    fn keyword(&self, cx: &mut Context, index: usize) -> Option<Symbol> {
        let symbol = cx.names.find(self.spelling(cx, index)?.as_bytes())?;
        Terminal::of_keyword(&cx.names[symbol], symbol)
            .filter(|_| !matches!(self.terminal(index), Terminal::Name(_)))?;
        Some(symbol)
    }

    /// The edit that reads the keyword at `index` as a name, where that is plausible.
    pub(super) fn keyword_as_name(&self, cx: &mut Context, index: usize) -> Option<Candidate> {
        let name = self.keyword(cx, index)?;
        let previous = self.builder.scopes.classify(self.terminal(index.wrapping_sub(1)));
        let stands_for_name = match (previous, self.terminal(index)) {
            (Terminal::Dot | Terminal::Arrow | Terminal::Goto, _) => true,
            // These continue the type, so the name is more likely missing.
            (Terminal::Basic(Basic::Signed | Basic::Unsigned | Basic::Short | Basic::Long), Terminal::Basic(_))
            | (_, Terminal::Qualifier(Modifier::Const | Modifier::Volatile | Modifier::Restrict, _)) => false,
            (Terminal::Basic(_) | Terminal::TypeName(_) | Terminal::Star | Terminal::Record(_), _) => true,
            _ => false,
        };
        let is_plausible = stands_for_name
            || OPENCL_KEYWORDS.contains(&&cx.names[name])
            || self.recovery.keywords_as_names.contains(&name);
        is_plausible.then(|| (Edit::replace(index, Terminal::Name(name)), cost::KEYWORD_AS_NAME))
    }

    /// Reports the keyword at `index`, unless it has been used as a name earlier in this item.
    pub(super) fn report_keyword(&mut self, cx: &mut Context, index: usize, name: Symbol) {
        if self.recovery.keywords_as_names.insert(name) {
            let keyword = &cx.names[name];
            let message = format!("`{keyword}` is a keyword and cannot be used as a name");
            let mut diagnostic = Diagnostic::new(&rules::KEYWORD_AS_NAME, self.input.lexemes[index].span, message);
            diagnostic.help(format!("rename it, for example to `{keyword}_`"));
            cx.diagnostics.push(diagnostic);
        }
    }

    /// The spelling of the lexeme at `index`, if it is a keyword that names an attribute. GNU C allows any.
    pub(super) fn keyword_as_attribute(&self, cx: &mut Context, index: usize) -> Option<Symbol> {
        let opener = self.opener(self.statement_start(index)..index)?;
        let is_in_list = [2, 1, 0].map(|back| self.terminal(opener.wrapping_sub(back)))
            == [Terminal::Attribute, Terminal::OpenParen, Terminal::OpenParen];
        let starts_attribute = index == opener + 1 || self.terminal(index - 1) == Terminal::Comma;
        self.keyword(cx, index).filter(|_| is_in_list && starts_attribute)
    }
}
