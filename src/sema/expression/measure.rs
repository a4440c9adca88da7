//! Expressions that ask about types: `sizeof`, `_Alignof`, `vec_step`, `offsetof` and `_Generic`.

use crate::base::List;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Association, Designator, TypeNameId, TypeOrExpr, TypeTrait};
use crate::types::{Kind, Type};

impl Sema<'_> {
    pub(super) fn measure(&mut self, measure: TypeTrait, operand: TypeOrExpr, span: Span) -> ExprId {
        let (ty, align) = match operand {
            TypeOrExpr::Type(name) => (self.type_name(name), None),
            TypeOrExpr::Expr(operand) => {
                let operand = self.unevaluated(operand);
                if measure == TypeTrait::Size {
                    self.warn_about_size_of(operand);
                }
                (self.ty(operand), self.declared_alignment(operand))
            }
        };
        if ty.is_error() {
            return self.invalid(span);
        }
        let value = match (measure, self.types().components(ty)) {
            (TypeTrait::VecStep, Some((_, lanes))) => {
                return self.integer(if lanes == 3 { 4 } else { lanes.into() }, Type::INT, span);
            }
            (TypeTrait::VecStep, None) if self.types().is_void(ty) => return self.integer(1, Type::INT, span),
            (TypeTrait::VecStep, None) => {
                return self.reject(
                    &rules::INVALID_OPERAND,
                    span,
                    format!("`vec_step` takes a scalar or a vector, not {}", self.show(ty)),
                );
            }
            _ if !self.require_complete(ty, span, &format!("the operand of `{measure}`")) => return self.invalid(span),
            (TypeTrait::Size, _) => self.types().size(ty),
            (TypeTrait::Align, _) => align.unwrap_or(self.types().align(ty)).into(),
        };
        self.integer(value, Type::SIZE, span)
    }

    fn declared_alignment(&self, place: ExprId) -> Option<u32> {
        match self.node(place).kind {
            ExprKind::Local(id) => Some(self.frame.body.locals[id].align),
            ExprKind::Global(id) => Some(self.unit.globals[id].align),
            ExprKind::Field(whole, index) => Some(self.types().record(self.ty(whole))?.fields[index as usize].align),
            _ => None,
        }
    }

    pub(super) fn offset_of(&mut self, name: TypeNameId, path: List<Designator>, span: Span) -> ExprId {
        let ty = self.type_name(name);
        let end = self.ast.designators[path]
            .iter()
            .try_fold((ty, 0), |place, &designator| self.descend_offset(place, designator, span));
        match end.zip(self.types().scalar(Type::SIZE)) {
            Some(((_, offset), size)) => self.integer(size.wrap(offset), Type::SIZE, span),
            None => self.invalid(span),
        }
    }

    fn descend_offset(&mut self, (ty, offset): (Type, u64), designator: Designator, span: Span) -> Option<(Type, u64)> {
        match (designator, self.kind(ty)) {
            (_, Kind::Error) => None,
            (Designator::Member(name), Kind::Record(id)) => {
                self.member_path(id, name)?.into_iter().try_fold((ty, offset), |(outer, offset), (index, inner)| {
                    Some((inner, offset.wrapping_add(self.types().record(outer)?.fields[index as usize].offset)))
                })
            }
            (Designator::Index(index, None), Kind::Array(element, _)) => {
                let index = self.integer_constant(index, "an index in `offsetof`")? as u64;
                Some((element, offset.wrapping_add(index.wrapping_mul(self.types().size(element)))))
            }
            _ => {
                self.report(&rules::UNKNOWN_MEMBER, span, format!("{} has no such part", self.show(ty)));
                None
            }
        }
    }

    pub(super) fn generic_selection(
        &mut self,
        selector: ast::ExprId,
        associations: List<Association>,
        span: Span,
    ) -> ExprId {
        let selector = self.unevaluated(selector);
        let selector = self.read(selector);
        let given = self.ty(selector).unqualified();
        let (mut chosen, mut default) = (None, None);
        for &Association { ty, value } in &self.ast.associations[associations] {
            let slot = match ty.map(|ty| self.type_name(ty)) {
                None => &mut default,
                Some(ty) if self.compatible(ty, given) => &mut chosen,
                Some(_) => continue,
            };
            if slot.replace(value).is_some() && !given.is_error() {
                return self.reject(
                    &rules::TYPE_MISMATCH,
                    self.ast.exprs[value].span,
                    "an earlier arm of `_Generic` is for the same type",
                );
            }
        }
        let chosen = chosen.or(default);
        for arm in self.ast.associations[associations].iter().filter(|arm| Some(arm.value) != chosen) {
            self.unevaluated(arm.value);
        }
        match chosen {
            _ if given.is_error() => self.invalid(span),
            Some(value) => self.expr(value),
            None => {
                self.reject(&rules::TYPE_MISMATCH, span, format!("no arm of `_Generic` is for {}", self.show(given)))
            }
        }
    }
}
