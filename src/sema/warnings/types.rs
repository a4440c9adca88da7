//! Types that the specification reserves (OpenCL C 6.3.4), or that only a later version has.

use super::*;
use crate::syntax::ast::Ident;
use crate::target::{Requirement, Version};
use crate::types::{Image, Kind, Type, WIDTHS};

impl Warnings<'_, '_> {
    pub fn reserved_type(&mut self, spelling: &str, treated_as: Type, span: Span) {
        let treated_as = self.unit.types.display(treated_as, self.names);
        self.warn(
            &RESERVED_TYPE,
            span,
            format!("`{spelling}` is a reserved type in OpenCL C, and is treated as `{treated_as}`"),
        )
        .note("other compilers give it 128 bits, or reject it");
    }

    /// For the name of a new typedef.
    pub fn reserved_type_name(&mut self, name: Ident) {
        let spelling = &self.names[name.symbol];
        let (stem, size) = spelling.split_at(spelling.find(|c: char| c.is_ascii_digit()).unwrap_or(spelling.len()));
        let is_vector_size = |digits: &str| WIDTHS[1..].iter().any(|width| width.to_string() == digits);
        let is_reserved = match stem {
            "complex" | "imaginary" => size.is_empty(),
            "quad" | "ulonglong" => size.is_empty() || is_vector_size(size),
            "bool" => is_vector_size(size),
            "float" | "double" => size.split_once('x').is_some_and(|(n, m)| is_vector_size(n) && is_vector_size(m)),
            _ => false,
        };
        if is_reserved {
            self.warn(&RESERVED_TYPE, name.span, format!("`{spelling}` is a reserved type name in OpenCL C"))
                .note("some compilers treat it as a keyword");
        }
    }

    /// For a use of the built-in type `ty` (OpenCL C 6.3.2 and 6.3.3).
    #[inline]
    pub fn newer_type(&mut self, name: Ident, ty: Type) {
        let since = match self.unit.types.kind(ty) {
            Kind::Vector(_, 3) => Version::V1_1,
            Kind::Image(image, _) if !matches!(image, Image::D2 | Image::D3) => Version::V1_2,
            _ => return,
        };
        if self.options.version < since {
            let unmet = self.options.explain_unmet(Requirement::since(since));
            let message = format!("the type `{}` requires {}", &self.names[name.symbol], unmet.needs);
            self.warn(&NEWER_TYPE, name.span, message).help(unmet.help);
        }
    }
}
