//! What there is to say about the name under the cursor.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::library::{self, Catalogue};
use super::target::Target;
use super::tokens::squeeze;
use super::{Analysis, Signature, View};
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
const LONGEST_TEXT: usize = 2000;

#[derive(Debug, Default)]
pub struct Hover {
    pub bytes: Range<usize>,
    /// In OpenCL C. May be empty.
    pub code: String,
    /// Paragraphs of Markdown.
    pub facts: Vec<String>,
    /// The comment above the declaration, as plain text.
    pub comment: Option<String>,
}

impl View<'_> {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let (target, bytes) = self.target(offset)?;
        let word = String::from_utf8_lossy(&self.text[bytes.clone()]);
        let hover = match target {
            Target::Name(reference) if reference.referent == Referent::Undeclared => {
                match self.call_at(&reference, bytes.start) {
                    Some(ExprKind::Builtin(id, _)) => self.overload(&word, id),
                    _ => self.built_in(&word),
                }
            }
            Target::Name(reference) => self.declared(&reference, &bytes),
            Target::Macro(definition) => self.extension(&word).or_else(|| self.of_macro(definition, &bytes)),
            Target::Include(path) => {
                Some(Hover { code: format!("#include \"{}\"", path.display()), ..Hover::default() })
            }
            Target::Word => self.extension(&word).or_else(|| self.measure(&word, &bytes)),
        };
        Some(Hover { bytes, ..hover? })
    }

    fn declared(&self, reference: &Reference, bytes: &Range<usize>) -> Option<Hover> {
        let (analysis, name) = (self.analysis, &self.analysis.cx.names[reference.name]);
        let comment = analysis.definition(reference).and_then(|definition| analysis.comment(definition.span));
        let mut hover =
            Hover { code: analysis.declaration(reference).unwrap_or_default(), comment, ..Hover::default() };
        match reference.referent {
            Referent::Parameter(ty) => {
                hover.comment = None;
                self.variable(&mut hover, name, ty, None);
            }
            Referent::Local(ty) => {
                // An initialiser may have completed the type since the name was noted.
                let mut locals =
                    analysis.bodies().rev().flat_map(|body| body.locals.values().iter().map(move |it| (body, it)));
                let found = locals.find(|(_, local)| local.span.start == reference.origin);
                let value =
                    found.and_then(|(body, local)| Evaluator { unit: &analysis.unit, body }.value(local.constant?));
                self.variable(&mut hover, name, found.map_or(ty, |(_, local)| local.ty), value.as_ref());
            }
            Referent::Global(id) => {
                let global = &analysis.unit.globals[id];
                self.variable(&mut hover, name, global.ty, global.initializer.as_deref());
            }
            Referent::Typedef(ty) | Referent::Tag(ty) => {
                hover.code.extend(analysis.members(ty).map(|members| format!(" {members}")));
                hover.facts.extend(self.underlying(ty).into_iter().chain(self.layout(ty)));
            }
            Referent::Member(id) => {
                let field = analysis.field(id, reference)?;
                let size = analysis.unit.types.size(field.ty);
                hover.facts.push(format!("Offset {}, size {size}, alignment {}.", field.offset, field.align));
            }
            Referent::Components(vector) => {
                let mut exprs = self.expressions(bytes.start).map(|(body, id, _)| body.exprs[id]);
                let lanes =
                    exprs.find(|it| matches!(it.kind, ExprKind::Swizzle(..)) && it.span.end == reference.span.end)?;
                hover.code = analysis.declare(lanes.ty, name);
                hover.facts.push(format!("Lanes of a `{}`.", analysis.declare(vector.unqualified(), "")));
            }
            Referent::Invalid => return None,
            _ => {}
        }
        Some(hover)
    }

    fn variable(&self, hover: &mut Hover, name: &str, ty: Type, value: Option<&Value>) {
        let types = &self.analysis.unit.types;
        hover.code = self.analysis.declare(ty, name);
        hover.code.extend(value.map(|value| format!(" = {}", self.analysis.value(value, ty))));
        let is_object = !matches!(types.kind(ty), Kind::Image(..) | Kind::Pipe(..) | Kind::Opaque(_) | Kind::Error);
        let pointee = types.pointee(ty).and_then(Type::space).map(|space| format!(", pointing into `{space}` memory"));
        let space = ty.space().map(|space| format!("In `{space}` memory{}.", pointee.unwrap_or_default()));
        hover.facts.extend(space.into_iter().chain(self.layout(ty)).filter(|_| is_object).chain(self.underlying(ty)));
    }

    fn layout(&self, ty: Type) -> Option<String> {
        let layout = self.analysis.unit.types.layout(ty).filter(|_| !ty.is_error())?;
        Some(format!("Size {}, alignment {}.", layout.size, layout.align))
    }

    /// The type with no typedef in it, if that reads differently.
    fn underlying(&self, ty: Type) -> Option<String> {
        let [written, plain] = [ty, self.analysis.unit.types.canonical(ty)].map(|ty| self.analysis.declare(ty, ""));
        (written != plain).then(|| format!("The type is `{plain}`."))
    }

    fn built_in(&self, name: &str) -> Option<Hover> {
        let mut catalogue = Catalogue::new(&self.analysis.options);
        let code = match builtins::find(name) {
            Some(Entry::Constant(constant)) => format!("{name} = {}", constant.value()),
            Some(Entry::Type(_)) => name.to_owned(),
            _ => catalogue.signatures(name).iter().take(8).map(|it| it.label.as_str()).collect::<Vec<_>>().join("\n"),
        };
        Some(self.about_built_in(name, code, catalogue.requirement(name)?))
    }

    /// The overload that a call has chosen, with the names that its form gives the parameters.
    fn overload(&self, name: &str, id: BuiltinId) -> Option<Hover> {
        let (analysis, types) = (self.analysis, &self.analysis.unit.types);
        let Entry::Function(function) = builtins::find(name)? else { return None };
        let chosen = types.signature(analysis.unit.builtins[id].signature);
        let wanted: Vec<_> =
            chosen.parameters.iter().map(|&ty| analysis.declare(types.canonical_unqualified(ty), "")).collect();
        let mut catalogue = Catalogue::new(&analysis.options);
        let found = function.forms().find_map(|form| {
            let overloads = catalogue.overloads(form);
            let shown =
                |&ty: &Type| catalogue.types.display(catalogue.types.canonical_unqualified(ty), &catalogue.names);
            let same = overloads
                .iter()
                .find(|overload| overload.parameters.iter().map(shown).eq(wanted.iter().map(String::as_str)))?;
            Some((form, same.requirement))
        });
        let Some((form, requirement)) = found else { return self.built_in(name) };
        let parameters =
            chosen.parameters.iter().zip(form.parameter_names()).map(|(&ty, name)| analysis.declare(ty, name));
        Some(self.about_built_in(
            name,
            Signature::new(&analysis.declare(chosen.result, name), parameters).label,
            requirement,
        ))
    }

    fn about_built_in(&self, name: &str, code: String, requirement: Requirement) -> Hover {
        let facts = library::summary(name).map(str::to_owned).into_iter();
        Hover {
            code,
            facts: facts.chain(library::needs(requirement, &self.analysis.options)).collect(),
            ..Hover::default()
        }
    }

    fn extension(&self, name: &str) -> Option<Hover> {
        let feature: Feature = name.parse().ok()?;
        let state = if self.analysis.options.has(feature) { "Supported here." } else { "Not supported here." };
        Some(Hover {
            code: name.to_owned(),
            facts: vec![feature.row().summary.to_owned(), state.to_owned()],
            ..Hover::default()
        })
    }

    /// The value of a `sizeof` or its kin.
    fn measure(&self, word: &str, bytes: &Range<usize>) -> Option<Hover> {
        ["sizeof", "vec_step", "_Alignof", "__alignof__"].contains(&word).then_some(())?;
        let is_it = |found: &Range<usize>| found.start == bytes.start;
        let (body, id, whole) = self.expressions(bytes.start).filter(|(.., found)| is_it(found)).last()?;
        let value = Evaluator { unit: &self.analysis.unit, body }.integer(id)?;
        Some(Hover { code: format!("{} = {value}", squeeze(&self.text[whole])), ..Hover::default() })
    }

    fn of_macro(&self, definition: &MacroDefinition, name: &Range<usize>) -> Option<Hover> {
        let analysis = self.analysis;
        let code = format!("#define {}", clip(&self.source_of(definition.span)?));
        let mut hover = Hover { code, comment: analysis.comment(definition.name_span), ..Hover::default() };
        let Some(call) = self.macro_call(name) else { return Some(hover) };
        let expansion = self.expansion(&call);
        if !squeeze(hover.code.as_bytes()).ends_with(&expansion) {
            hover.code += &format!("\n\n// Expands to\n{}", clip(&expansion));
        }
        let value = self.evaluate(&expansion).filter(|value| *value != expansion);
        hover.facts.extend(value.map(|value| format!("The value is `{value}`.")));
        Some(hover)
    }

    /// The value of a constant expression that needs no declaration.
    fn evaluate(&self, expression: &str) -> Option<String> {
        let text = format!("void f(void) {{ ({expression}); }}");
        let (mut front_end, files) = (FrontEnd::new(&self.bare_settings()), MemoryFiles::default());
        front_end.add_source(Source { path: Path::new("").into(), text: Arc::new(text.into()), origin: None });
        let Checked { log, unit } = front_end.check(&files);
        let body = unit.functions.values().first()?.body.as_deref().filter(|_| !log.has_errors())?;
        let StmtKind::Expr(id) = body.stmts.values().last()?.kind else { return None };
        let value = Evaluator { unit: &unit, body }.value(id)?;
        let (ty, (index, record)) = (body.exprs[id].ty, Default::default());
        Some(Analysis { options: self.analysis.options.clone(), cx: log.cx, unit, index, record }.value(&value, ty))
    }

    /// The unit's own, less the macros and includes of its options, and with no warning made an error.
    fn bare_settings(&self) -> Settings {
        let mut options = (*self.analysis.options).clone();
        (options.macros, options.forced_includes, options.levels) = Default::default();
        options.into()
    }

    fn source_of(&self, span: Span) -> Option<String> {
        Some(String::from_utf8_lossy(self.analysis.bytes(&self.analysis.spelling(span)?)).replace('\r', ""))
    }

    /// The name at `name` with its arguments, if a macro is expanded there.
    fn macro_call(&self, name: &Range<usize>) -> Option<Range<usize>> {
        let mut calls = self.analysis.cx.sources.all_expansions().iter().rev();
        calls.find_map(|expansion| self.written(expansion.call).filter(|call| call.start == name.start))
    }

    /// Preprocesses the call again, alone with the definitions that it used.
    fn expansion(&self, call: &Range<usize>) -> String {
        let (analysis, record) = (self.analysis, &self.analysis.record);
        let is_within = |bytes: Option<Range<usize>>| bytes.is_some_and(|bytes| call.contains(&bytes.start));
        // The uses that the call brings about follow its own without a gap.
        let uses = record.uses.iter().skip_while(|used| !is_within(self.written(used.span)));
        let used: FxHashSet<_> =
            uses.take_while(|used| is_within(self.locate(used.span))).map(|used| used.definition).collect();
        let definitions = record.definitions.iter().filter(|definition| used.contains(&definition.name_span));
        let mut text: String =
            definitions.filter_map(|it| Some(format!("#define {}\n", self.source_of(it.span)?))).collect();
        let file = &analysis.cx.sources[self.inclusions[0]];
        text += &format!(
            "#line {}\n{}",
            file.line_index(call.start) + 1,
            String::from_utf8_lossy(&self.text[call.clone()])
        );

        let mut cx = Context::default();
        let mut preprocessor = Preprocessor::new(self.bare_settings().options, &mut cx);
        preprocessor.add_source(&mut cx, Arc::<Path>::clone(&file.path), Arc::new(text.into_bytes()));
        squeeze(print::text(&mut preprocessor, &mut cx, &MemoryFiles::default(), false).as_bytes())
    }
}

fn clip(text: &str) -> String {
    text.char_indices().nth(LONGEST_TEXT).map_or(text.to_owned(), |(end, _)| format!("{} ...", &text[..end]))
}
