//! Implicit conversions: between numbers, and as if by assignment.

use crate::base::Symbol;
use crate::hir::{Bits, Conversion, ExprId, ExprKind, Value, fold};
use crate::sema::report::{Wrapping, wrap};
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::target::Requirement;
use crate::types::{Kind, Opaque, Scalar, Space, Type};

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Assignment,
    Initializer,
    /// The function, and the argument's number from zero.
    Argument(Symbol, usize),
    Result,
}

/// How the pointees of two pointers fit, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PointerFit {
    Compatible,
    DiscardsQualifiers,
    DiffersInSign,
    Incompatible,
    ChangesSpace,
}

impl Sema<'_> {
    pub(super) fn converted(&mut self, conversion: Conversion, operand: ExprId, to: Type) -> ExprId {
        self.push(ExprKind::Convert(conversion, operand), to.unqualified(), self.span(operand))
    }

    /// The value of a literal node.
    #[inline]
    pub fn literal_value(&self, id: ExprId) -> Option<Value> {
        match self.node(id).kind {
            ExprKind::Int(bits) => Some(Value::Int(bits.get())),
            ExprKind::Float(bits) => Some(Value::Float(bits.float())),
            _ => None,
        }
    }

    /// Converts a number to `to`, splatting a scalar if that is a vector. A literal is converted where it stands.
    #[inline]
    pub(super) fn numeric(&mut self, id: ExprId, to: Type) -> ExprId {
        if self.types().same(self.ty(id), to) { id } else { self.change_number(id, to) }
    }

    fn change_number(&mut self, id: ExprId, to: Type) -> ExprId {
        let (Some(from), Some(target)) = (self.types().components(self.ty(id)), self.types().components(to)) else {
            return id;
        };
        if from.1 != target.1 {
            let lane = self.numeric(id, Type::scalar(target.0));
            return self.converted(Conversion::Splat, lane, to);
        }
        let folded = match self.node(id).kind {
            ExprKind::Int(bits) if target.0.is_integer() => Some(ExprKind::Int(Bits::new(target.0.wrap(bits.get())))),
            _ => self.literal_value(id).and_then(|value| fold::convert(from.0, target.0, &value)?.literal()),
        };
        let Some(kind) = folded else {
            return self.converted(if from == target { Conversion::Identity } else { Conversion::Numeric }, id, to);
        };
        let node = &mut self.frame.body.exprs[id];
        (node.kind, node.ty) = (kind, to.unqualified());
        id
    }

    /// As `numeric`, where a cast or an assignment asks for it: there a true `bool` fills a vector with -1.
    pub(super) fn requested_numeric(&mut self, id: ExprId, to: Type) -> ExprId {
        if self.types().is_vector(to) && self.types().same(self.ty(id), Type::BOOL) {
            return self.converted(Conversion::Splat, id, to);
        }
        self.numeric(id, to)
    }

    /// After the integer promotions.
    pub fn promoted(&mut self, id: ExprId) -> ExprId {
        match self.types().scalar(self.ty(id)) {
            Some(scalar) => self.numeric(id, Type::scalar(scalar.promoted())),
            None => id,
        }
    }

    pub(super) fn is_zero(&self, id: ExprId) -> bool {
        self.types().is_integer(self.ty(id)) && self.evaluator().integer(id) == Some(0)
    }

    /// Whether it is an integer constant zero, or one cast to `void *` with no address space.
    pub(super) fn is_null(&self, id: ExprId) -> bool {
        let node = self.node(id);
        match self.types().pointee(node.ty) {
            Some(pointee) => {
                matches!(node.kind, ExprKind::Null)
                    && self.types().canonical(pointee) == Type::VOID.in_space(self.types().default_space)
            }
            None => self.is_zero(id),
        }
    }

    pub(super) fn null(&mut self, id: ExprId, to: Type) -> ExprId {
        self.push(ExprKind::Null, to.unqualified(), self.span(id))
    }

    /// Converts a pointer to another pointer type.
    pub(super) fn repointed(&mut self, id: ExprId, to: Type) -> ExprId {
        if self.types().same(self.ty(id), to) {
            id
        } else if matches!(self.node(id).kind, ExprKind::Null) {
            self.null(id, to)
        } else {
            self.converted(Conversion::Pointer, id, to)
        }
    }

    /// Converts a value as if by assignment to an object of type `to`.
    #[inline]
    pub fn coerce(&mut self, id: ExprId, to: Type, purpose: Purpose) -> ExprId {
        if self.types().same(self.ty(id), to) { id } else { self.coerce_other(id, to, purpose) }
    }

    fn coerce_other(&mut self, id: ExprId, to: Type, purpose: Purpose) -> ExprId {
        let (from, span) = (self.ty(id), self.span(id));
        let (is_number, is_integer) = (self.types().scalar(from).is_some(), self.types().is_integer(from));
        match (self.kind(from), self.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => self.invalid(span),
            (_, Kind::Scalar(_) | Kind::Enum(_) | Kind::Vector(..)) if is_number => {
                self.warn_about_changed_constant(id, to);
                self.requested_numeric(id, to)
            }
            (_, Kind::Pointer(_) | Kind::Opaque(Opaque::Queue)) if self.is_null(id) => self.null(id, to),
            (_, Kind::Opaque(opaque)) if opaque.takes_zero() && purpose != Purpose::Assignment && self.is_zero(id) => {
                self.null(id, to)
            }
            (Kind::Pointer(source), Kind::Pointer(target)) => {
                self.report_fit(self.pointer_fit(source, target), id, to, purpose);
                self.repointed(id, to)
            }
            (Kind::Pointer(_), Kind::Scalar(Scalar::Bool)) => self.converted(Conversion::PointerToBool, id, to),
            (Kind::Pointer(_), _) if self.types().is_integer(to) => {
                let message = self.mismatch(id, to, purpose);
                self.report(&rules::INT_CONVERSION, span, message).help("is a `*` or an index missing?");
                self.converted(Conversion::PointerToInt, id, to)
            }
            (_, Kind::Pointer(_)) if is_integer => {
                let message = self.mismatch(id, to, purpose);
                self.report(&rules::INT_CONVERSION, span, message);
                self.converted(Conversion::IntToPointer, id, to)
            }
            (_, Kind::Opaque(Opaque::Sampler)) if is_integer => self.sampler(id),
            (_, Kind::Atomic(value)) => {
                let value = self.coerce(id, value, purpose);
                self.converted(Conversion::Identity, value, to)
            }
            _ => self.refuse_conversion(id, to, purpose),
        }
    }

    fn sampler(&mut self, id: ExprId) -> ExprId {
        let (span, sampler) = (self.span(id), Type::opaque(Opaque::Sampler));
        match self.evaluator().integer(id) {
            Some(_) if self.types().size(self.ty(id)) != 4 => self.reject(
                &rules::TYPE_MISMATCH,
                span,
                format!("a sampler is made from a 32-bit integer, not from {}", self.show_type_of(id)),
            ),
            Some(bits) => self.integer(Scalar::UInt.wrap(bits as u64), sampler, span),
            None => self.converted(Conversion::Sampler, id, sampler),
        }
    }

    fn mismatch(&self, id: ExprId, to: Type, purpose: Purpose) -> String {
        let (from, to) = (self.show_type_of(id), self.show(to.unqualified()));
        match purpose {
            Purpose::Assignment => format!("cannot assign {from} to {to}"),
            Purpose::Initializer => format!("cannot initialise {to} with {from}"),
            Purpose::Argument(function, index) => {
                format!("argument {} of {} must be {to}, not {from}", index + 1, self.quote(function))
            }
            Purpose::Result => format!("cannot return {from} from a function that returns {to}"),
        }
    }

    #[cold]
    fn refuse_conversion(&mut self, id: ExprId, to: Type, purpose: Purpose) -> ExprId {
        let (span, message) = (self.span(id), self.mismatch(id, to, purpose));
        let hint = self.conversion_hint(id, to, span);
        let error = self.report(&rules::TYPE_MISMATCH, span, message);
        match hint {
            Some((title, Some(edits))) => _ = error.suggest(title, edits),
            Some((title, None)) => _ = error.help(title),
            None => {}
        }
        self.invalid(span)
    }

    /// What makes a `to` of the vector `id`, written at `span`, and the edits if they are certain.
    pub(super) fn conversion_hint(&self, id: ExprId, to: Type, span: Span) -> Option<(String, Option<Wrapping>)> {
        let ((_, lanes), (scalar, wanted)) = (self.types().components(self.ty(id))?, self.types().components(to)?);
        Some(match lanes.cmp(&wanted) {
            std::cmp::Ordering::Equal => {
                let function = format!("convert_{scalar}{lanes}");
                (format!("convert the lanes with `{function}`"), Some(wrap(span, function + "(", ")")))
            }
            std::cmp::Ordering::Greater if wanted == 1 => ("pick one lane, as with `.x`".to_owned(), None),
            std::cmp::Ordering::Greater => (format!("pick {wanted} of the {lanes} lanes with a swizzle"), None),
            std::cmp::Ordering::Less => (format!("give the other lanes in a literal: `({scalar}{wanted})(...)`"), None),
        })
    }

    fn report_fit(&mut self, fit: PointerFit, id: ExprId, to: Type, purpose: Purpose) {
        let (span, from) = (self.span(id), self.ty(id));
        let (rule, message) = match fit {
            PointerFit::Compatible => return,
            PointerFit::DiscardsQualifiers => (&warnings::DISCARDED_QUALIFIERS, "drops a qualifier"),
            PointerFit::DiffersInSign => (&warnings::POINTER_SIGN, "changes the sign of what is pointed to"),
            PointerFit::Incompatible => (&rules::INCOMPATIBLE_POINTERS, ""),
            PointerFit::ChangesSpace => (&rules::POINTER_SPACE, ""),
        };
        let message = match message {
            "" => self.mismatch(id, to, purpose),
            effect => format!("converting {} to {} {effect}", self.show_type_of(id), self.show(to.unqualified())),
        };
        let spaces = [from, to].map(|ty| self.types().pointee(ty).and_then(Type::space));
        let would_fit_generic = matches!(spaces, [Some(Space::Global | Space::Local), Some(Space::Private)]);
        let generic = (would_fit_generic && !self.options.meets(Requirement::GENERIC_SPACE))
            .then(|| self.options.lack(Requirement::GENERIC_SPACE));
        let error = self.report(rule, span, message);
        if let Some(lack) = generic {
            error.help(format!("name the address space; a pointer to any of them needs {}", lack.needs));
        }
        if let (PointerFit::ChangesSpace, [Some(from), Some(to)]) = (fit, spaces) {
            error.note(match from == to {
                true => "the address spaces behind the second pointer differ".to_owned(),
                false => format!("a pointer to {from} memory cannot become a pointer to {to} memory"),
            });
        }
    }

    pub(super) fn pointer_fit(&self, source: Type, target: Type) -> PointerFit {
        let types = self.types();
        if !source.space().zip(target.space()).is_some_and(|(source, target)| target.contains(source)) {
            return PointerFit::ChangesSpace;
        }
        let (a, b) = (source.unqualified(), target.unqualified());
        if types.is_void(a) || types.is_void(b) || self.compatible(a, b) {
            let keeps = target.qualifiers().contains(source.qualifiers());
            return if keeps { PointerFit::Compatible } else { PointerFit::DiscardsQualifiers };
        }
        if let (Some(a), Some(b)) = (types.scalar(a), types.scalar(b)) {
            let is_plain_integer = |scalar: Scalar| scalar.is_integer() && scalar != Scalar::Bool;
            let only_sign = is_plain_integer(a) && is_plain_integer(b) && a.size() == b.size();
            return if only_sign { PointerFit::DiffersInSign } else { PointerFit::Incompatible };
        }
        let mut inner = (a, b);
        while let (Some(a), Some(b)) = (types.pointee(inner.0), types.pointee(inner.1)) {
            if a.space() != b.space() {
                return PointerFit::ChangesSpace;
            }
            inner = (a, b);
        }
        if types.same(inner.0, inner.1) { PointerFit::DiscardsQualifiers } else { PointerFit::Incompatible }
    }

    /// Whether two types, with their qualifiers, may describe one object. The error type fits all.
    pub fn compatible(&self, a: Type, b: Type) -> bool {
        let types = self.types();
        if types.canonical(a) == types.canonical(b) || a.is_error() || b.is_error() {
            return true;
        }
        if a.qualifiers() != b.qualifiers() || a.space() != b.space() {
            return false;
        }
        match (self.kind(a), self.kind(b)) {
            (Kind::Enum(_), Kind::Scalar(_)) | (Kind::Scalar(_), Kind::Enum(_)) => types.scalar(a) == types.scalar(b),
            (Kind::Pointer(a), Kind::Pointer(b)) => self.compatible(a, b),
            (Kind::Array(a, m), Kind::Array(b, n)) => (m == n || m.is_none() || n.is_none()) && self.compatible(a, b),
            (Kind::Function(a), Kind::Function(b)) => {
                let (a, b) = (types.signature(a), types.signature(b));
                (a.is_variadic, a.parameters.len()) == (b.is_variadic, b.parameters.len())
                    && self.compatible(a.result, b.result)
                    && a.parameters.iter().zip(b.parameters.iter()).all(|(&a, &b)| self.compatible(a, b))
            }
            _ => false,
        }
    }
}
