//! The hover text for the name under the cursor.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalog::{self, Catalog};
use super::definition::CursorTarget;
use super::tokens::collapse_whitespace;
use super::{FileView, SemanticModel, Signature};
use crate::builtins::{self, Entry};
use crate::context::Context;
use crate::driver::{Checked, FrontEnd, Settings, Source};
use crate::hir::{BuiltinId, Evaluator, ExprKind, StmtKind, Value};
use crate::preprocess::{MacroDefinition, Preprocessor, print};
use crate::sema::index::{Reference, Referent};
use crate::source::{MemoryFiles, Span};
use crate::target::{Feature, Requirement};
use crate::types::{Kind, Type};

/// How many characters of a macro's definition or expansion are shown.
const MAX_TEXT_LENGTH: usize = 2000;

#[derive(Debug, Default)]
pub struct Hover {
    pub bytes: Range<usize>,
    /// In OpenCL C. May be empty.
    pub code: String,
    /// Paragraphs of Markdown.
    pub paragraphs: Vec<String>,
    /// The comment above the declaration, as plain text.
    pub comment: Option<String>,
}

impl FileView<'_> {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        // Evaluating a constant recurses over its expression.
        crate::base::stack::with_room(self.model.cx.max_nesting, || self.hover_at(offset))
    }

    fn hover_at(&self, offset: usize) -> Option<Hover> {
        let (target, bytes) = self.target(offset)?;
        let word = String::from_utf8_lossy(&self.text[bytes.clone()]);
        let hover = match target {
            CursorTarget::Name(reference) if reference.referent == Referent::Undeclared => {
                match self.call_at(&reference, bytes.start) {
                    Some(ExprKind::Builtin(id, _)) => self.overload(&word, id),
                    _ => self.built_in(&word),
                }
            }
            CursorTarget::Name(reference) => self.declared(&reference, &bytes),
            CursorTarget::Macro(definition) => self.extension(&word).or_else(|| self.of_macro(definition, &bytes)),
            CursorTarget::Include(path) => {
                Some(Hover { code: format!("#include \"{}\"", path.display()), ..Hover::default() })
            }
            CursorTarget::Word => self.extension(&word).or_else(|| self.size_operator(&word, &bytes)),
        };
        let mut hover = hover?;
        if let CursorTarget::Name(reference) = target {
            hover.paragraphs.splice(..0, self.uniformity(&reference, bytes.start));
        }
        Some(Hover { bytes, ..hover })
    }

    fn declared(&self, reference: &Reference, bytes: &Range<usize>) -> Option<Hover> {
        let (model, name) = (self.model, &self.model.cx.names[reference.name]);
        let comment = model.definition(reference).and_then(|definition| model.comment(definition.span));
        let mut hover = Hover { code: model.declaration(reference).unwrap_or_default(), comment, ..Hover::default() };
        match reference.referent {
            Referent::Parameter(ty) => {
                hover.comment = None;
                self.variable(&mut hover, name, ty, None);
            }
            Referent::Local(ty) => {
                // An initialiser may have completed the type since the name was indexed.
                let mut locals =
                    model.bodies().rev().flat_map(|body| body.locals.values().iter().map(move |it| (body, it)));
                let found = locals.find(|(_, local)| local.span.start == reference.origin);
                let value =
                    found.and_then(|(body, local)| Evaluator { unit: &model.unit, body }.value(local.constant?));
                self.variable(&mut hover, name, found.map_or(ty, |(_, local)| local.ty), value.as_ref());
            }
            Referent::Global(id) => {
                let global = &model.unit.globals[id];
                self.variable(&mut hover, name, global.ty, global.initializer.as_deref());
            }
            Referent::Typedef(ty) | Referent::Tag(ty) => {
                hover.code.extend(model.members(ty).map(|members| format!(" {members}")));
                hover.paragraphs.extend(self.underlying(ty).into_iter().chain(self.layout(ty)));
            }
            Referent::Member(id) => {
                let field = model.field(id, reference)?;
                let size = model.unit.types.size(field.ty);
                hover.paragraphs.push(format!("Offset {}, size {size}, alignment {}.", field.offset, field.align));
            }
            Referent::Components(vector) => {
                let mut exprs = self.expressions(bytes.start).map(|(body, id, _)| body.exprs[id]);
                let swizzle =
                    exprs.find(|it| matches!(it.kind, ExprKind::Swizzle(..)) && it.span.end == reference.span.end)?;
                hover.code = model.declare(swizzle.ty, name);
                hover.paragraphs.push(format!("Components of a `{}`.", model.declare(vector.unqualified(), "")));
            }
            Referent::Invalid => return None,
            _ => {}
        }
        Some(hover)
    }

    fn variable(&self, hover: &mut Hover, name: &str, ty: Type, value: Option<&Value>) {
        let types = &self.model.unit.types;
        hover.code = self.model.declare(ty, name);
        hover.code.extend(value.map(|value| format!(" = {}", self.model.value(value, ty))));
        let is_object = !matches!(types.kind(ty), Kind::Image(..) | Kind::Pipe(..) | Kind::Opaque(_) | Kind::Error);
        let pointee = types.pointee(ty).and_then(Type::space).map(|space| format!(", pointing into `{space}` memory"));
        let space = ty.space().map(|space| format!("In `{space}` memory{}.", pointee.unwrap_or_default()));
        hover
            .paragraphs
            .extend(space.into_iter().chain(self.layout(ty)).filter(|_| is_object).chain(self.underlying(ty)));
    }

    fn layout(&self, ty: Type) -> Option<String> {
        let layout = self.model.unit.types.layout(ty).filter(|_| !ty.is_error())?;
        Some(format!("Size {}, alignment {}.", layout.size, layout.align))
    }

    /// The canonical type, if it is spelled differently.
    fn underlying(&self, ty: Type) -> Option<String> {
        let [written, plain] = [ty, self.model.unit.types.canonical(ty)].map(|ty| self.model.declare(ty, ""));
        (written != plain).then(|| format!("The type is `{plain}`."))
    }

    fn built_in(&self, name: &str) -> Option<Hover> {
        let mut catalog = Catalog::new(&self.model.options);
        let code = match builtins::find(name) {
            Some(Entry::Constant(constant)) => format!("{name} = {}", constant.value()),
            Some(Entry::Type(_)) => name.to_owned(),
            _ => catalog.signatures(name).iter().take(8).map(|it| it.label.as_str()).collect::<Vec<_>>().join("\n"),
        };
        Some(self.about_built_in(name, code, catalog.requirement(name)?))
    }

    /// The overload that a call has chosen, with the names that its form gives the parameters.
    fn overload(&self, name: &str, id: BuiltinId) -> Option<Hover> {
        let (model, types) = (self.model, &self.model.unit.types);
        let Some((form, requirement)) = Catalog::new(&model.options).chosen_form(model, id) else {
            return self.built_in(name);
        };
        let chosen = types.signature(model.unit.builtins[id].signature);
        let parameters =
            chosen.parameters.iter().zip(form.parameter_names()).map(|(&ty, name)| model.declare(ty, name));
        Some(self.about_built_in(
            name,
            Signature::new(&model.declare(chosen.result, name), parameters).label,
            requirement,
        ))
    }

    fn about_built_in(&self, name: &str, code: String, requirement: Requirement) -> Hover {
        let paragraphs = catalog::summary(name).map(str::to_owned).into_iter();
        Hover {
            code,
            paragraphs: paragraphs.chain(catalog::needs(requirement, &self.model.options)).collect(),
            ..Hover::default()
        }
    }

    fn extension(&self, name: &str) -> Option<Hover> {
        let feature: Feature = name.parse().ok()?;
        let state = if self.model.options.has(feature) { "Supported here." } else { "Not supported here." };
        Some(Hover {
            code: name.to_owned(),
            paragraphs: vec![feature.row().summary.to_owned(), state.to_owned()],
            ..Hover::default()
        })
    }

    /// The value of a `sizeof`, `vec_step` or `_Alignof` expression.
    fn size_operator(&self, word: &str, bytes: &Range<usize>) -> Option<Hover> {
        ["sizeof", "vec_step", "_Alignof", "__alignof__"].contains(&word).then_some(())?;
        let is_it = |found: &Range<usize>| found.start == bytes.start;
        let (body, id, whole) = self.expressions(bytes.start).filter(|(.., found)| is_it(found)).last()?;
        let value = Evaluator { unit: &self.model.unit, body }.integer(id)?;
        Some(Hover { code: format!("{} = {value}", collapse_whitespace(&self.text[whole])), ..Hover::default() })
    }

    fn of_macro(&self, definition: &MacroDefinition, name: &Range<usize>) -> Option<Hover> {
        let model = self.model;
        let code = format!("#define {}", truncate(&self.source_of(definition.span)?, MAX_TEXT_LENGTH));
        let mut hover = Hover { code, comment: model.comment(definition.name_span), ..Hover::default() };
        let Some(call) = self.macro_call(name) else { return Some(hover) };
        let expansion = self.expansion(&call);
        if !collapse_whitespace(hover.code.as_bytes()).ends_with(&expansion) {
            hover.code += &format!("\n\n// Expands to\n{}", truncate(&expansion, MAX_TEXT_LENGTH));
        }
        let value = self.evaluate(&expansion).filter(|value| *value != expansion);
        hover.paragraphs.extend(value.map(|value| format!("The value is `{value}`.")));
        Some(hover)
    }

    /// The value of a constant expression that needs no declaration.
    fn evaluate(&self, expression: &str) -> Option<String> {
        let text = format!("void f(void) {{ ({expression}); }}");
        let (mut front_end, files) = (FrontEnd::new(&self.isolated_settings()), MemoryFiles::default());
        front_end.add_source(Source::new(Path::new(""), text));
        let Checked { log, unit } = front_end.check(&files);
        let body = unit.functions.values().first()?.body.as_deref().filter(|_| !log.has_errors())?;
        let StmtKind::Expr(id) = body.stmts.values().last()?.kind else { return None };
        let value = Evaluator { unit: &unit, body }.value(id)?;
        let (ty, (index, record)) = (body.exprs[id].ty, Default::default());
        Some(
            SemanticModel { options: self.model.options.clone(), cx: log.cx, unit, index, record, error_count: 0 }
                .value(&value, ty),
        )
    }

    /// The unit's settings without its `-D`, `-include` and `-W` options.
    fn isolated_settings(&self) -> Settings {
        let mut options = (*self.model.options).clone();
        (options.macros, options.forced_includes, options.levels) = Default::default();
        options.into()
    }

    fn source_of(&self, span: Span) -> Option<String> {
        Some(String::from_utf8_lossy(self.model.bytes(&self.model.spelling(span)?)).replace('\r', ""))
    }

    /// The name at `name` with its arguments, if a macro is expanded there.
    fn macro_call(&self, name: &Range<usize>) -> Option<Range<usize>> {
        let mut calls = self.model.cx.sources.all_expansions().iter().rev();
        calls.find_map(|expansion| self.written(expansion.call).filter(|call| call.start == name.start))
    }

    /// Preprocesses the call again, alone with the definitions that it used.
    fn expansion(&self, call: &Range<usize>) -> String {
        let (model, record) = (self.model, &self.model.record);
        let is_within = |bytes: Option<Range<usize>>| bytes.is_some_and(|bytes| call.contains(&bytes.start));
        // The record lists the macros that the call expands directly after the call's own.
        let uses = record.uses.iter().skip_while(|used| !is_within(self.written(used.span)));
        let used: FxHashSet<_> =
            uses.take_while(|used| is_within(self.locate(used.span))).map(|used| used.definition).collect();
        let definitions = record.definitions.iter().filter(|definition| used.contains(&definition.name_span));
        let mut text: String =
            definitions.filter_map(|it| Some(format!("#define {}\n", self.source_of(it.span)?))).collect();
        let file = &model.cx.sources[self.inclusions[0]];
        text += &format!(
            "#line {}\n{}",
            file.line_index(call.start) + 1,
            String::from_utf8_lossy(&self.text[call.clone()])
        );

        let mut cx = Context::default();
        let mut preprocessor = Preprocessor::new(self.isolated_settings().options, &mut cx);
        preprocessor.add_source(&mut cx, Arc::<Path>::clone(&file.path), Arc::new(text.into_bytes()));
        collapse_whitespace(print::text(&mut preprocessor, &mut cx, &MemoryFiles::default(), false).as_bytes())
    }
}

pub(super) fn truncate(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or(text.to_owned(), |(end, _)| format!("{} ...", &text[..end]))
}
