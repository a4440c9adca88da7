//! Declarations, values and comments as text.

use super::{SemanticModel, Signature};
use crate::hir::{Base, FunctionId, Linkage, Value};
use crate::sema::index::{Reference, Referent};
use crate::source::Span;
use crate::types::{Field, Kind, RecordId, Scalar, Type};

/// How many elements of a value or members of a struct are shown.
const MAX_ELEMENTS: usize = 16;

impl SemanticModel {
    pub(super) fn declare(&self, ty: Type, name: &str) -> String {
        self.unit.types.declaration(ty, name, &self.cx.names)
    }

    /// The declaration of what `reference` refers to, on one line.
    pub(super) fn declaration(&self, reference: &Reference) -> Option<String> {
        let (name, types) = (&self.cx.names[reference.name], &self.unit.types);
        Some(match reference.referent {
            Referent::Parameter(ty) | Referent::Local(ty) => self.declare(ty, name),
            Referent::Global(id) => self.declare(self.unit.globals[id].ty, name),
            Referent::Function(id) => self.signature(id).label,
            Referent::Typedef(ty) => match (types.typedef_of(ty)?.target, types.record(ty)) {
                (target, Some(record)) if !record.has_tag && types.typedef_of(target).is_none() => {
                    format!("typedef {} {name}", if record.is_union { "union" } else { "struct" })
                }
                (target, _) if self.declare(target, "") == name => format!("typedef enum {name}"),
                (target, _) => format!("typedef {}", self.declare(target, name)),
            },
            Referent::Enumerator(ty, bits) => format!("{name} = {}", self.value(&Value::Int(bits.get()), ty)),
            Referent::Tag(ty) => self.declare(ty, ""),
            Referent::Member(id) => self.declare(self.field(id, reference)?.ty, name),
            Referent::Label => format!("{name}:"),
            Referent::Components(_) | Referent::Invalid | Referent::Undeclared => return None,
        })
    }

    pub(super) fn field(&self, id: RecordId, reference: &Reference) -> Option<&Field> {
        self.unit.types.records[id].fields.iter().find(|field| field.name == Some(reference.name))
    }

    /// Empty unless the function is defined.
    pub(super) fn parameter_names(&self, id: FunctionId) -> impl Iterator<Item = &str> {
        let body = self.unit.functions[id].body.iter();
        let parameters = body.flat_map(|body| body.parameters.iter().map(|&id| body.locals[id]));
        parameters.map(|local| local.name.map_or("", |name| &self.cx.names[name]))
    }

    /// With the names of the parameters, if the function is defined.
    pub(super) fn signature(&self, id: FunctionId) -> Signature {
        let function = &self.unit.functions[id];
        let signature = self.unit.types.signature(function.signature);
        let mut parameters: Vec<_> = match &function.body {
            Some(body) => {
                let locals = body.parameters.iter().map(|&id| body.locals[id]);
                locals.map(|local| self.declare(local.ty, local.name.map_or("", |name| &self.cx.names[name]))).collect()
            }
            None => signature.parameters.iter().map(|&ty| self.declare(ty, "")).collect(),
        };
        parameters.extend(signature.is_variadic.then(|| "...".to_owned()));
        let keyword = match function.linkage {
            _ if function.is_kernel() => "kernel ",
            Linkage::Internal => "static ",
            Linkage::Inline => "inline ",
            Linkage::External => "",
        };
        Signature::new(
            &format!("{keyword}{}", self.declare(signature.result, &self.cx.names[function.name])),
            parameters,
        )
    }

    /// The members of a struct or union in braces, each with its offset.
    pub(super) fn members(&self, ty: Type) -> Option<String> {
        let record = self.unit.types.record(ty).filter(|record| record.layout.is_some())?;
        let line = |field: &Field| {
            let name = field.name.map_or("", |name| &self.cx.names[name]);
            format!("    {}; // offset {}\n", self.declare(field.ty, name), field.offset)
        };
        let lines: String = record.fields.iter().take(MAX_ELEMENTS).map(line).collect();
        Some(format!("{{\n{lines}{}}}", if record.fields.len() > MAX_ELEMENTS { "    ...\n" } else { "" }))
    }

    pub(super) fn value(&self, value: &Value, ty: Type) -> String {
        let types = &self.unit.types;
        let scalar = types.components(ty).map(|(scalar, _)| scalar);
        match value {
            Value::Int(bits) => scalar.map_or(i128::from(*bits), |scalar| scalar.widen(*bits)).to_string(),
            Value::Float(number) if scalar == Some(Scalar::Double) => format!("{number:?}"),
            Value::Float(number) => format!("{:?}", *number as f32),
            Value::Null => "NULL".to_owned(),
            Value::Block(_) => "^{...}".to_owned(),
            Value::Address(address) => match address.base {
                Base::String(id) => format!("\"{}\"", self.unit.strings[id].escape_ascii()),
                Base::Global(id) => {
                    let name = &self.cx.names[self.unit.globals[id].name];
                    if address.offset == 0 {
                        format!("&{name}")
                    } else {
                        format!("(char *)&{name} + {}", address.offset)
                    }
                }
            },
            Value::Vector(components) => {
                format!(
                    "({})",
                    components.iter().map(|component| self.value(component, ty)).collect::<Vec<_>>().join(", ")
                )
            }
            Value::Aggregate(parts) => {
                let part = |(position, (index, part)): (usize, &(u32, Value))| {
                    let (ty, designator) = match types.kind(ty) {
                        Kind::Record(id) => {
                            let field = types.records[id].fields[*index as usize];
                            (field.ty, field.name.map(|name| format!(".{} = ", &self.cx.names[name])))
                        }
                        _ => (
                            types.element(ty).unwrap_or(ty),
                            (position != *index as usize).then(|| format!("[{index}] = ")),
                        ),
                    };
                    designator.unwrap_or_default() + &self.value(part, ty)
                };
                let is_nested = parts.iter().any(|(_, part)| matches!(part, Value::Aggregate(_)));
                let limit = if is_nested { 2 } else { MAX_ELEMENTS };
                let mut shown: Vec<_> = parts.iter().enumerate().take(limit).map(part).collect();
                shown.extend((parts.len() > limit).then(|| "...".to_owned()));
                format!("{{{}}}", shown.join(", "))
            }
        }
    }

    /// The comment that ends on the line above `span`, without its delimiters.
    pub(super) fn comment(&self, span: Span) -> Option<String> {
        let range = self.spelling(span)?;
        let file = &self.cx.sources[range.file];
        let line = file.line_index(range.bytes.start);
        let above = file.line_starts()[..=line].windows(2).rev();
        let above =
            above.map(|ends| String::from_utf8_lossy(file.text[ends[0] as usize..ends[1] as usize].trim_ascii()));
        let (mut lines, mut is_in_block) = (Vec::new(), false);
        for text in above {
            let opens = text.starts_with("/*");
            is_in_block |= lines.is_empty() && text.ends_with("*/");
            if !(is_in_block || text.starts_with("//")) || is_in_block && !opens && text.contains("/*") {
                break;
            }
            lines.push(text.trim_end_matches("*/").trim_start_matches(['/', '*', '!']).trim().to_owned());
            if opens {
                break;
            }
        }
        lines.reverse();
        Some(lines.join("\n").trim().to_owned()).filter(|comment| !comment.is_empty())
    }
}
