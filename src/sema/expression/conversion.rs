//! Implicit conversions (C99 6.3, OpenCL C 6.4.1), and conversion as if by assignment (C99 6.5.16.1).

use std::cmp::Ordering;

use crate::base::Symbol;
use crate::hir::{Bits, Conversion, ExprId, ExprKind, fold};
use crate::sema::reporter::{Wrapping, wrap};
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::target::Requirement;
use crate::types::{Kind, Opaque, PointerConversion, Scalar, Space, Type};

/// Where a value is converted as if by assignment.
#[derive(Clone, Copy, PartialEq)]
pub enum ConversionContext {
    Assignment,
    Initializer,
    /// The function's name, and the argument's index.
    Argument(Symbol, usize),
    Return,
}

impl Sema<'_> {
    pub fn add_conversion(&mut self, conversion: Conversion, operand: ExprId, to: Type) -> ExprId {
        self.add_expr(ExprKind::Convert(conversion, operand), to.unqualified(), self.span(operand))
    }

    /// Converts between arithmetic types, and from a scalar to a vector. A literal is folded in place.
    #[inline(always)]
    pub(super) fn convert_arithmetic(&mut self, id: ExprId, to: Type) -> ExprId {
        if self.types().same(self.ty(id), to) { id } else { self.change_arithmetic_type(id, to) }
    }

    /// Converts an operand to the common type of its operator (C99 6.3.1.8).
    #[inline(always)]
    pub(super) fn convert_operand(&mut self, id: ExprId, common: Type) -> ExprId {
        if self.types().same(self.ty(id), common) {
            return id;
        }
        self.warnings().inexact_integer(id, common);
        self.change_arithmetic_type(id, common)
    }

    fn change_arithmetic_type(&mut self, id: ExprId, to: Type) -> ExprId {
        let expr = self.expr(id);
        let Some(((source, source_count), (target, count))) =
            self.types().components(expr.ty).zip(self.types().components(to))
        else {
            return id;
        };
        if source_count != count {
            let component = self.convert_arithmetic(id, Type::scalar(target));
            return self.add_conversion(Conversion::Splat, component, to);
        }
        let folded = match expr.kind {
            // The commonest case, as in a table of `uint`.
            ExprKind::Int(bits) if target.is_integer() => Some(ExprKind::Int(Bits::new(target.wrap(bits.get())))),
            _ => expr.literal_value().and_then(|value| fold::convert(source, target, &value)?.literal()),
        };
        let Some(kind) = folded else {
            // An enum and its underlying type have the same representation.
            let conversion = if source == target { Conversion::Identity } else { Conversion::Numeric };
            return self.add_conversion(conversion, id, to);
        };
        let expr = &mut self.frame.body.exprs[id];
        (expr.kind, expr.ty) = (kind, to.unqualified());
        id
    }

    /// As [`Self::convert_arithmetic`] in a cast or an assignment, where a true `bool` sets every component of a
    /// vector to -1 (OpenCL C 6.4.2).
    pub(super) fn cast_arithmetic(&mut self, id: ExprId, to: Type) -> ExprId {
        if self.types().is_vector(to) && self.types().same(self.ty(id), Type::BOOL) {
            return self.add_conversion(Conversion::Splat, id, to);
        }
        self.convert_arithmetic(id, to)
    }

    /// C99 6.3.1.1.
    pub fn integer_promotion(&mut self, id: ExprId) -> ExprId {
        match self.types().scalar(self.ty(id)) {
            Some(scalar) => self.convert_arithmetic(id, Type::scalar(scalar.promoted())),
            None => id,
        }
    }

    pub(super) fn is_constant_zero(&self, id: ExprId) -> bool {
        self.types().is_integer(self.ty(id)) && self.evaluator().integer(id) == Some(0)
    }

    /// An integer constant zero, or one cast to `void *` with no address space (C99 6.3.2.3).
    pub(super) fn is_null_pointer_constant(&self, id: ExprId) -> bool {
        let (expr, types) = (self.expr(id), self.types());
        match types.pointee(expr.ty) {
            Some(pointee) => {
                matches!(expr.kind, ExprKind::Null)
                    && types.canonical(pointee) == Type::VOID.in_space(types.default_space)
            }
            None => self.is_constant_zero(id),
        }
    }

    /// The null value of `ty`, in place of the constant `replaced`.
    pub(super) fn add_null(&mut self, replaced: ExprId, ty: Type) -> ExprId {
        self.add_expr(ExprKind::Null, ty.unqualified(), self.span(replaced))
    }

    /// Converts a pointer to another pointer type, without checking.
    pub(super) fn convert_pointer(&mut self, id: ExprId, to: Type) -> ExprId {
        match self.expr(id).kind {
            _ if self.types().same(self.ty(id), to) => id,
            ExprKind::Null => self.add_null(id, to),
            _ => self.add_conversion(Conversion::Pointer, id, to),
        }
    }

    /// Converts a value as if by assignment to an object of type `to`.
    #[inline(always)]
    pub fn assignment_conversion(&mut self, id: ExprId, to: Type, context: ConversionContext) -> ExprId {
        if self.types().same(self.ty(id), to) || self.retype_small_literal(id, to) {
            return id;
        }
        self.change_type_by_assignment(id, to, context)
    }

    /// The commonest conversion by far: of an integer literal that every integer type but `bool` can represent.
    #[inline(always)]
    fn retype_small_literal(&mut self, id: ExprId, to: Type) -> bool {
        let is_integer = matches!(self.kind(to), Kind::Scalar(to) if to.is_integer() && to != Scalar::Bool);
        let expr = &mut self.frame.body.exprs[id];
        let is_small = expr.ty == Type::INT && matches!(expr.kind, ExprKind::Int(bits) if bits.get() <= i8::MAX as u64);
        if is_integer && is_small {
            expr.ty = to.unqualified();
        }
        is_integer && is_small
    }

    fn change_type_by_assignment(&mut self, id: ExprId, to: Type, context: ConversionContext) -> ExprId {
        let (from, span) = (self.ty(id), self.span(id));
        match (self.kind(from), self.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => self.error_expr(span),
            (_, Kind::Scalar(_) | Kind::Enum(_) | Kind::Vector(..)) if self.types().scalar(from).is_some() => {
                self.warnings().changed_constant(id, to);
                self.warnings().inexact_integer(id, to);
                self.cast_arithmetic(id, to)
            }
            (_, Kind::Pointer(_) | Kind::Opaque(Opaque::Queue)) if self.is_null_pointer_constant(id) => {
                self.add_null(id, to)
            }
            (_, Kind::Opaque(opaque))
                if opaque.is_zero_initializable()
                    && context != ConversionContext::Assignment
                    && self.is_constant_zero(id) =>
            {
                self.add_null(id, to)
            }
            (Kind::Pointer(source), Kind::Pointer(target)) => {
                self.check_pointer_conversion(id, to, [source, target], context);
                self.convert_pointer(id, to)
            }
            (Kind::Pointer(_), Kind::Scalar(Scalar::Bool)) => self.add_conversion(Conversion::PointerToBool, id, to),
            (Kind::Pointer(_), _) if self.types().is_integer(to) => {
                let message = self.conversion_message("pointer to integer conversion without a cast", id, to, context);
                self.report(&rules::INT_CONVERSION, span, message).help("is a `*` or a subscript missing?");
                self.add_conversion(Conversion::PointerToInt, id, to)
            }
            (_, Kind::Pointer(_)) if self.types().is_integer(from) => {
                let message = self.conversion_message("integer to pointer conversion without a cast", id, to, context);
                self.report(&rules::INT_CONVERSION, span, message);
                self.add_conversion(Conversion::IntToPointer, id, to)
            }
            (_, Kind::Opaque(Opaque::Sampler)) if self.types().is_integer(from) => self.integer_to_sampler(id),
            (_, Kind::Atomic(value)) => {
                let value = self.assignment_conversion(id, value, context);
                self.add_conversion(Conversion::Identity, value, to)
            }
            _ => self.incompatible_types(id, to, context),
        }
    }

    /// OpenCL C 6.15.15.1.
    fn integer_to_sampler(&mut self, id: ExprId) -> ExprId {
        let (span, sampler) = (self.span(id), Type::opaque(Opaque::Sampler));
        match self.evaluator().integer(id) {
            Some(_) if self.types().size(self.ty(id)) != u64::from(Scalar::UInt.size()) => {
                let message =
                    format!("a sampler must be initialized with a 32-bit integer, not {}", self.show_type_of(id));
                self.reject(&rules::TYPE_MISMATCH, span, message)
            }
            Some(bits) => self.add_integer(Scalar::UInt.wrap(bits as u64), sampler, span),
            None => self.add_conversion(Conversion::Sampler, id, sampler),
        }
    }

    /// `problem`, then what is being converted and where.
    fn conversion_message(&self, problem: &str, id: ExprId, to: Type, context: ConversionContext) -> String {
        let (from, to) = (self.show_type_of(id), self.show(to.unqualified()));
        match context {
            ConversionContext::Assignment => format!("{problem}: assigning {from} to {to}"),
            ConversionContext::Initializer => format!("{problem}: initializing {to} with {from}"),
            ConversionContext::Argument(function, index) => {
                format!(
                    "{problem}: passing {from} as argument {} of {}, which takes {to}",
                    index + 1,
                    self.quote(function)
                )
            }
            ConversionContext::Return => format!("{problem}: returning {from} from a function that returns {to}"),
        }
    }

    #[cold]
    fn incompatible_types(&mut self, id: ExprId, to: Type, context: ConversionContext) -> ExprId {
        let (span, message) = (self.span(id), self.conversion_message("incompatible types", id, to, context));
        let hint = self.vector_conversion_hint(id, to, span);
        let error = self.report(&rules::TYPE_MISMATCH, span, message);
        match hint {
            Some((title, Some(edits))) => _ = error.suggest(title, edits),
            hint => error.help = hint.map(|(title, _)| title),
        }
        self.error_expr(span)
    }

    /// How to get a `to` from the vector `id`, which is written at `span`, with the edits if there is only one way.
    pub(super) fn vector_conversion_hint(
        &self,
        id: ExprId,
        to: Type,
        span: Span,
    ) -> Option<(String, Option<Wrapping>)> {
        let ((_, given), (element, needed)) = (self.types().components(self.ty(id))?, self.types().components(to)?);
        let advice = match given.cmp(&needed) {
            Ordering::Equal => {
                let function = format!("convert_{element}{needed}");
                return Some((
                    format!("convert the components with `{function}`"),
                    Some(wrap(span, function + "(", ")")),
                ));
            }
            Ordering::Greater if needed == 1 => "select one component, as with `.x`".to_owned(),
            Ordering::Greater => format!("select {needed} of the {given} components with a swizzle"),
            Ordering::Less => format!("give the other components in a vector literal: `({element}{needed})(...)`"),
        };
        Some((advice, None))
    }

    fn check_pointer_conversion(&mut self, id: ExprId, to: Type, pointees: [Type; 2], context: ConversionContext) {
        let conversion = self.types().pointer_conversion(pointees[0], pointees[1]);
        let (rule, problem) = match conversion {
            PointerConversion::Compatible => return,
            PointerConversion::DiscardsQualifiers => {
                (&warnings::DISCARDED_QUALIFIERS, "pointer conversion discards a qualifier")
            }
            PointerConversion::ChangesSignedness => (&warnings::POINTER_SIGN, "pointer types differ in signedness"),
            PointerConversion::Incompatible => (&warnings::INCOMPATIBLE_POINTERS, "incompatible pointer types"),
            PointerConversion::ChangesAddressSpace => (&rules::POINTER_SPACE, "pointer address spaces differ"),
        };
        let (span, message) = (self.span(id), self.conversion_message(problem, id, to, context));
        let diagnostic = self.reporter.report(rule, span, message);
        let (PointerConversion::ChangesAddressSpace, [Some(source), Some(target)]) =
            (conversion, pointees.map(Type::space))
        else {
            return;
        };
        diagnostic.note(match target.contains(source) {
            true => "the address spaces behind the second pointer differ".to_owned(),
            false => format!("a pointer to {source} memory cannot become a pointer to {target} memory"),
        });
        let would_be_generic = matches!((source, target), (Space::Global | Space::Local, Space::Private));
        if would_be_generic && !self.options.meets(Requirement::GENERIC_SPACE) {
            let needs = self.options.explain_unmet(Requirement::GENERIC_SPACE).needs;
            diagnostic.help(format!("name the address space; a generic pointer requires {needs}"));
        }
    }
}
