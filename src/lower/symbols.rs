//! The symbol table. When two names collide, the one with internal linkage gets a numeric suffix.

use rustc_hash::FxHashMap;

use super::{ModuleBuilder, rules};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Linkage};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Owner {
    Function(ir::FunctionId),
    Global(ir::GlobalId),
}

#[derive(Default)]
pub struct Symbols {
    /// With whether the name is visible to other modules.
    owners: FxHashMap<String, (Owner, bool)>,
    last_number: u32,
}

impl Symbols {
    /// The function that other modules know by `name`.
    pub fn external_function(&self, name: &str) -> Option<ir::FunctionId> {
        if let Some(&(Owner::Function(id), true)) = self.owners.get(name) { Some(id) } else { None }
    }

    fn assign_numbered(&mut self, name: &str, owner: Owner) -> String {
        loop {
            self.last_number += 1;
            let numbered = format!("{name}.{}", self.last_number);
            if !self.owners.contains_key(&numbered) {
                self.owners.insert(numbered.clone(), (owner, false));
                return numbered;
            }
        }
    }
}

impl ModuleBuilder<'_> {
    /// A unique symbol for a new function or global, which is `name` if possible.
    pub fn assign_symbol(&mut self, name: String, linkage: Linkage, owner: Owner, span: Span) -> String {
        let is_external = !matches!(linkage, Linkage::Internal | Linkage::Private);
        match self.symbols.owners.get(&name).copied() {
            None if is_external && matches!(owner, Owner::Global(_)) && name.starts_with("llvm.") => {
                let message = format!("the symbol `{name}` is reserved by LLVM");
                self.errors.push(Diagnostic::new(&rules::SYMBOL_CLASH, span, message));
            }
            None => {}
            Some(_) if !is_external => return self.symbols.assign_numbered(&name, owner),
            Some((_, true)) => self.report_clash(&name, span),
            Some((holder, false)) => {
                let renamed = self.symbols.assign_numbered(&name, holder);
                match holder {
                    Owner::Function(id) => self.module.functions[id].name = renamed,
                    Owner::Global(id) => self.module.globals[id].name = renamed,
                }
            }
        }
        self.symbols.owners.insert(name.clone(), (owner, is_external));
        name
    }

    pub fn report_clash(&mut self, name: &str, span: Span) {
        let message = format!("conflicting declarations of the symbol `{name}`");
        let error = self.errors.push_mut(Diagnostic::new(&rules::SYMBOL_CLASH, span, message));
        error.help("rename one of them, or make it `static`");
    }
}
