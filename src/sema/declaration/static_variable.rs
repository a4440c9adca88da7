//! Variables with static storage duration (C99 6.2.4), and a kernel's `local` and `constant` variables.
//!
//! Each becomes a [`Global`]. OpenCL C 6.7.7 says which of them may or must have an initializer.

use std::sync::Arc;

use super::Attributes;
use crate::hir::{FunctionFlags, Global, GlobalId, Linkage, Value};
use crate::sema::{Entity, Sema, rules};
use crate::syntax::ast::{self, Ident, Modifier};
use crate::types::{Kind, Space, Type};

impl Sema<'_> {
    pub(super) fn static_variable(
        &mut self,
        name: Ident,
        ty: Type,
        storage: Option<Modifier>,
        attributes: &Attributes,
        initializer: Option<ast::ExprId>,
    ) {
        // C99 6.2.2.
        let is_extern = storage == Some(Modifier::Extern);
        let has_linkage = self.scopes.is_program_scope() || is_extern;
        let is_external = has_linkage && storage != Some(Modifier::Static);
        let global = Global {
            name: name.symbol,
            span: name.span,
            ty,
            align: attributes.alignment_over(self.types().align(ty)),
            linkage: if is_external { Linkage::External } else { Linkage::Internal },
            owner: self.frame.function.filter(|_| !has_linkage),
            is_defined: !is_extern || initializer.is_some(),
            is_used: attributes.flags.contains(FunctionFlags::USED),
            is_kept: attributes.flags.contains(FunctionFlags::KEEP) && ty.space() != Some(Space::Local),
            label: attributes.asm_label.filter(|_| has_linkage),
            initializer: None,
        };
        let id = match has_linkage {
            true => self.link_variable(name, global, is_extern, initializer.is_some()),
            false => self.require_new_name(name).then(|| self.unit.globals.push(global)),
        };
        let Some(id) = id else { return self.skip_initializers(initializer.as_slice()) };
        self.declare(name, Entity::Global(id));
        if !is_extern || initializer.is_some() {
            self.define_variable(name, id, is_extern, initializer);
        }
    }

    /// Adds `new` to the translation unit, or merges it into the variable that it redeclares. Absent after a conflict.
    fn link_variable(&mut self, name: Ident, new: Global, is_extern: bool, has_initializer: bool) -> Option<GlobalId> {
        if let Some(&id) = self.linked.variables.get(&name.symbol) {
            return self.redeclare_variable(name, id, new, is_extern, has_initializer).then_some(id);
        }
        if let Some(function) = self.linked.any_function(name.symbol) {
            self.redefinition(name, self.unit.functions[function].span);
            return None;
        }
        let id = self.require_new_name(name).then(|| self.unit.globals.push(new))?;
        self.linked.variables.insert(name.symbol, id);
        Some(id)
    }

    /// Merges `new` into the variable `id`, or reports the conflict and returns false.
    fn redeclare_variable(
        &mut self,
        name: Ident,
        id: GlobalId,
        new: Global,
        is_extern: bool,
        has_initializer: bool,
    ) -> bool {
        let old = self.unit.globals[id].clone();
        let in_scope = self.scopes.ordinary.find_in_current_scope(name.symbol);
        if let Some(other) = in_scope.filter(|it| !matches!(it.meaning, Entity::Global(same) if same == id)) {
            self.redefinition(name, other.name.span);
        } else if has_initializer && old.initializer.is_some() {
            self.redefinition(name, old.span);
        } else if !self.types().compatible(old.ty, new.ty) {
            self.conflicting_types(name, new.ty, old.ty, old.span);
        } else if old.linkage != new.linkage && !is_extern {
            self.conflicting_keyword(name, "static", old.span);
        } else if self.check_asm_labels(name, new.label, old.label, old.span) {
            self.unit.globals[id] = Global {
                ty: if self.types().layout(old.ty).is_some() { old.ty } else { new.ty },
                span: if new.is_defined { new.span } else { old.span },
                is_defined: old.is_defined || new.is_defined,
                align: old.align.max(new.align),
                is_used: old.is_used || new.is_used,
                is_kept: old.is_kept || new.is_kept,
                label: old.label.or(new.label),
                ..old
            };
            return true;
        }
        false
    }

    fn define_variable(&mut self, name: Ident, id: GlobalId, is_extern: bool, initializer: Option<ast::ExprId>) {
        let ty = self.unit.globals[id].ty;
        let is_program_scope = self.scopes.is_program_scope();
        let is_unsized_array = matches!(self.kind(ty), Kind::Array(_, None));
        let violation = match (initializer, ty.space()) {
            (None, Some(Space::Constant)) => Some(("`constant`", "must be initialized")),
            (None, _) if matches!(self.kind(ty), Kind::Block(_)) => Some(("block", "must be initialized")),
            (Some(_), Some(Space::Local)) => Some(("`local`", "cannot have an initializer")),
            (Some(_), _) if is_extern && !is_program_scope => {
                Some(("`extern`", "cannot have an initializer in a function"))
            }
            _ => None,
        };
        if let Some((kind, restriction)) = violation {
            let message = format!("the {kind} variable {} {restriction}", self.quote(name.symbol));
            let error = self.report(&rules::INVALID_INITIALIZER, name.span, message);
            if ty.space() == Some(Space::Local) {
                error.help("assign it from one work-item, and then call `barrier`");
            }
            if is_unsized_array {
                self.unit.globals[id].ty = Type::ERROR;
            }
            return;
        }
        // The type of a tentative definition may be completed later (C99 6.9.2).
        let is_tentative = is_program_scope && initializer.is_none() && !self.types().is_void(ty);
        let is_sized_by_initializer = is_unsized_array && initializer.is_some();
        if !(is_tentative || is_sized_by_initializer || self.require_complete(ty, name.span, "variable has")) {
            self.unit.globals[id].ty = Type::ERROR;
        } else if let Some(initializer) = initializer {
            self.initialize_global(id, initializer);
        }
    }

    /// The initializer must be a constant expression (C99 6.7.8).
    pub fn initialize_global(&mut self, id: GlobalId, initializer: ast::ExprId) {
        let (value, ty) = self.initializer(self.unit.globals[id].ty, initializer);
        // A sampler is initialized with an integer constant, and not with another sampler (OpenCL C 6.15.15.1).
        let is_copied_sampler = self.types().is_sampler(ty) && self.expr(value).is_lvalue();
        let constant = self.evaluator().value(value).filter(|_| !is_copied_sampler);
        if constant.is_none() {
            let space = ty.space().unwrap_or(Space::Constant);
            self.report_not_constant(value, &format!("the initializer of a `{space}` variable"));
        }
        let global = &mut self.unit.globals[id];
        (global.ty, global.initializer) = (ty, Some(Arc::new(constant.unwrap_or(Value::Null))));
    }

    /// At the end of the translation unit, the type of each defined variable must be complete (C99 6.9.2).
    pub(super) fn complete_tentative_definition(&mut self, id: GlobalId) {
        let global = &mut self.unit.globals[id];
        global.align = global.align.max(self.unit.types.align(global.ty));
        let Global { name, span, ty, is_defined, .. } = *global;
        if is_defined && self.types().layout(ty).is_none() {
            let message =
                format!("the type {} of {} is never completed", self.show(ty.unqualified()), self.quote(name));
            self.report(&rules::INCOMPLETE_TYPE, span, message);
        }
    }
}
