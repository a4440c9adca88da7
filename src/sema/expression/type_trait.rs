//! Expressions that query a type: `sizeof`, `_Alignof`, `vec_step`, `offsetof` and `_Generic`.

use crate::base::List;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Association, Designator, TypeNameId, TypeOrExpr, TypeTrait};
use crate::types::{Kind, Type};

impl Sema<'_> {
    /// C99 6.5.3.4, OpenCL C 6.5.11.
    pub(super) fn type_trait(&mut self, operator: TypeTrait, operand: TypeOrExpr, span: Span) -> ExprId {
        let (ty, declared_alignment) = match operand {
            TypeOrExpr::Type(name) => (self.type_name(name), None),
            TypeOrExpr::Expr(operand) => {
                let operand = self.unevaluated_operand(operand);
                if operator == TypeTrait::Size {
                    self.warnings().sizeof_array_parameter(operand);
                }
                (self.ty(operand), self.declared_alignment(operand))
            }
        };
        let value = match operator {
            _ if ty.is_error() => return self.error_expr(span),
            TypeTrait::VecStep => return self.vec_step(ty, span),
            _ if !self.require_complete(ty, span, &format!("`{operator}` applied to")) => return self.error_expr(span),
            TypeTrait::Size => self.types().size(ty),
            TypeTrait::Align => declared_alignment.unwrap_or(self.types().align(ty)).into(),
        };
        self.add_integer(value, Type::SIZE, span)
    }

    /// OpenCL C 6.15.13.
    fn vec_step(&mut self, ty: Type, span: Span) -> ExprId {
        let step = match self.types().components(ty) {
            Some((_, 3)) => 4,
            Some((_, count)) => count,
            None if self.types().is_void(ty) => 1,
            None => {
                let message = format!("`vec_step` requires a scalar or vector type, not {}", self.show(ty));
                return self.reject(&rules::INVALID_OPERAND, span, message);
            }
        };
        self.add_integer(step.into(), Type::INT, span)
    }

    /// The alignment of a variable or member, which attributes may make differ from that of its type.
    fn declared_alignment(&self, id: ExprId) -> Option<u32> {
        match self.expr(id).kind {
            ExprKind::Local(id) => Some(self.frame.body.locals[id].align),
            ExprKind::Global(id) => Some(self.unit.globals[id].align),
            ExprKind::Field(record, index) => Some(self.types().record(self.ty(record))?.fields[index as usize].align),
            _ => None,
        }
    }

    /// `__builtin_offsetof(type, designators)`
    pub(super) fn offset_of(&mut self, name: TypeNameId, designators: List<Designator>, span: Span) -> ExprId {
        let (mut ty, mut offset) = (self.type_name(name), 0u64);
        for &designator in &self.ast.designators[designators] {
            let Some((subobject, distance)) = self.subobject_offset(ty, designator, span) else {
                return self.error_expr(span);
            };
            (ty, offset) = (subobject, offset.wrapping_add(distance));
        }
        let offset = self.types().scalar(Type::SIZE).map_or(offset, |size| size.wrap(offset));
        self.add_integer(offset, Type::SIZE, span)
    }

    /// The type and offset of the member or element of `ty` that `designator` selects.
    fn subobject_offset(&mut self, ty: Type, designator: Designator, span: Span) -> Option<(Type, u64)> {
        match (designator, self.kind(ty)) {
            (_, Kind::Error) => None,
            (Designator::Member(name), Kind::Record(id)) => {
                let path = self.member_path(id, name)?;
                Some((path.last()?.field.ty, path.iter().map(|member| member.field.offset).sum()))
            }
            (Designator::Index(index, None), Kind::Array(element, _)) => {
                let index = self.integer_constant(index, "an index in `offsetof`")? as u64;
                Some((element, index.wrapping_mul(self.types().size(element))))
            }
            _ => {
                let message = format!("invalid designator for the type {} in `offsetof`", self.show(ty));
                self.report(&rules::UNKNOWN_MEMBER, span, message);
                None
            }
        }
    }

    /// C11 6.5.1.1.
    pub(super) fn generic_selection(
        &mut self,
        selector: ast::ExprId,
        associations: List<Association>,
        span: Span,
    ) -> ExprId {
        let selector = self.unevaluated_operand(selector);
        let selector = self.lvalue_conversion(selector);
        let (controlling, associations) = (self.ty(selector).unqualified(), &self.ast.associations[associations]);
        let (mut matching, mut default) = (None, None);
        for &Association { ty, value } in associations {
            let slot = match ty.map(|ty| self.type_name(ty)) {
                None => &mut default,
                Some(ty) if self.types().compatible(ty, controlling) => &mut matching,
                Some(_) => continue,
            };
            if slot.replace(value).is_some() && !controlling.is_error() {
                let span = self.ast.exprs[value].span;
                return self.reject(&rules::TYPE_MISMATCH, span, "duplicate association in `_Generic`");
            }
        }
        let selected = matching.or(default);
        for association in associations.iter().filter(|association| Some(association.value) != selected) {
            self.unevaluated_operand(association.value);
        }
        match selected {
            _ if controlling.is_error() => self.error_expr(span),
            Some(value) => self.expression(value),
            None => {
                let message = format!("no association of `_Generic` matches the type {}", self.show(controlling));
                self.reject(&rules::TYPE_MISMATCH, span, message)
            }
        }
    }
}
