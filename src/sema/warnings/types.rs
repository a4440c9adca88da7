//! Warnings about types that the specification reserves, or has only in a later version.

use super::{NEWER_TYPE, RESERVED_TYPE};
use crate::base::Symbol;
use crate::sema::Sema;
use crate::source::Span;
use crate::syntax::ast;
use crate::target::{Requirement, Version};
use crate::types::{Image, Kind, Type};

impl Sema<'_> {
    pub fn warn_about_reserved_type(&mut self, name: &str, taken_as: Type, span: Span) {
        let message = format!("`{name}` is reserved in OpenCL C, and clspir takes it as {}", self.show(taken_as));
        self.report(&RESERVED_TYPE, span, message).note("other compilers give it 128 bits, or refuse it");
    }

    /// A typedef with a name that the specification keeps for a type of its own.
    pub fn warn_about_reserved_name(&mut self, name: ast::Word) {
        let spelling = &self.cx.names[name.symbol];
        let (stem, shape) = spelling.split_at(spelling.find(|c: char| c.is_ascii_digit()).unwrap_or(spelling.len()));
        let is_width = |digits| matches!(digits, "2" | "3" | "4" | "8" | "16");
        let is_reserved = match stem {
            "complex" | "imaginary" => shape.is_empty(),
            "quad" | "ulonglong" => shape.is_empty() || is_width(shape),
            "bool" => is_width(shape),
            "float" | "double" => {
                shape.split_once('x').is_some_and(|(rows, columns)| is_width(rows) && is_width(columns))
            }
            _ => false,
        };
        if is_reserved {
            let message = format!("`{spelling}` is reserved in OpenCL C, and must not name a type of yours");
            self.report(&RESERVED_TYPE, name.span, message).note("some compilers take it as a keyword");
        }
    }

    /// For a use of the built-in type `name`.
    #[inline]
    pub fn warn_about_newer_type(&mut self, name: Symbol, ty: Type, span: Span) {
        let since = match self.kind(ty) {
            Kind::Vector(_, 3) => Version::V1_1,
            Kind::Image(image, _) if !matches!(image, Image::D2 | Image::D3) => Version::V1_2,
            _ => return,
        };
        if self.options.version < since {
            let lack = self.options.lack(Requirement::since(since));
            self.report(&NEWER_TYPE, span, format!("{} needs {}", self.quote(name), lack.needs)).help(lack.help);
        }
    }
}
