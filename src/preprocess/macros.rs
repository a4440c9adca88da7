//! The macro table.

use std::sync::Arc;

use super::builtin_macros::BuiltinMacro;
use super::{MacroUse, Session};
use crate::base::{Arena, List, OrderedMap, Pool, Symbol, SymbolMap, id};
use crate::lex::{Token, TokenKind};
use crate::source::Span;

id! {
    pub struct MacroId;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// The name has not been looked up yet, and may be predefined.
    #[default]
    Unresolved,
    Undefined,
    Macro(MacroId),
    Builtin(BuiltinMacro),
}

#[derive(Clone, Copy, Debug)]
pub struct Macro {
    pub name_span: Span,
    pub is_function: bool,
    /// Whether the last parameter takes all further arguments.
    pub is_variadic: bool,
    pub parameters: List<Symbol>,
    pub body: List<BodyToken>,
    pub body_span: Span,
    /// Whether the body has no parameter and no operator.
    pub is_verbatim: bool,
}

/// A token of a macro's replacement list.
#[derive(Clone, Copy, Debug)]
pub struct BodyToken {
    pub token: Token,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    /// A parameter whose argument is expanded first.
    Expanded(u16),
    /// A parameter beside `#` or `##`.
    Unexpanded(u16),
    /// The comma of GNU C's `, ## __VA_ARGS__`, which is not pasted, and is dropped if the variadic argument is left
    /// out.
    OptionalComma,
    Stringize,
    Paste,
    /// `__VA_OPT__`, whose opening parenthesis is the next token.
    Optional,
    /// The closing parenthesis of `__VA_OPT__`.
    OptionalEnd,
}

/// Every definition so far. They never change, so clones of a preprocessor share them.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub macros: Arena<MacroId, Macro>,
    pub body_tokens: Pool<BodyToken>,
    pub parameters: Pool<Symbol>,
}

#[derive(Clone, Debug, Default)]
pub struct Macros {
    pub meanings: SymbolMap<Meaning>,
    pub active: SymbolMap<bool>,
    pub definitions: Arc<Definitions>,
    /// The stacks of `#pragma push_macro`.
    pub pushed: OrderedMap<Symbol, Vec<Meaning>>,
    /// The buffer in which a definition is assembled.
    pub buffer: super::define::DefinitionBuffer,
}

impl Macros {
    /// Whether `name` is known not to be a macro.
    #[inline]
    pub fn is_ordinary(&self, name: Symbol) -> bool {
        matches!(self.meanings.get(name), Meaning::Undefined)
    }

    /// Whether the token needs no preprocessing, wherever it is.
    #[inline]
    pub fn is_plain(&self, token: Token) -> bool {
        match token.name() {
            Some(name) => self.is_ordinary(name),
            None => !matches!(token.kind, TokenKind::Hash | TokenKind::Stray | TokenKind::End),
        }
    }
}

impl Definitions {
    /// Whether two definitions are identical, so that redefinition is allowed (C99 6.10.3p2).
    pub fn are_same(&self, a: Macro, b: Macro) -> bool {
        let head = |it: Macro| (it.is_function, it.is_variadic, &self.parameters[it.parameters]);
        let body = |it: Macro| {
            self.body_tokens[it.body].iter().map(|BodyToken { token, .. }| (token.kind, token.text, token.flags))
        };
        head(a) == head(b) && body(a).eq(body(b))
    }
}

impl Session<'_> {
    /// Never [`Meaning::Unresolved`].
    #[inline]
    pub(super) fn meaning(&mut self, name: Symbol) -> Meaning {
        match self.pp.macros.meanings.get(name) {
            Meaning::Unresolved => self.resolve(name),
            meaning => meaning,
        }
    }

    #[inline(never)]
    fn resolve(&mut self, name: Symbol) -> Meaning {
        let meaning = match self.predefine(name) {
            Some(id) => Meaning::Macro(id),
            None => BuiltinMacro::named(&self.cx.names[name]).map_or(Meaning::Undefined, Meaning::Builtin),
        };
        self.pp.macros.meanings.set(name, meaning);
        meaning
    }

    /// Whether the name that a directive mentions at `span` is a macro.
    pub(super) fn is_defined(&mut self, name: Symbol, span: Span) -> bool {
        let meaning = self.meaning(name);
        if let Meaning::Macro(id) = meaning {
            self.record_use(id, span);
        }
        meaning != Meaning::Undefined
    }

    #[inline]
    pub(super) fn record_use(&mut self, id: MacroId, span: Span) {
        if let Some(record) = &mut self.pp.record {
            record.uses.push(MacroUse { span, definition: self.pp.macros.definitions.macros[id].name_span });
        }
    }
}
