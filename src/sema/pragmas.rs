//! The pragmas that change how source is checked, and which of them hold where.

use super::Sema;
use crate::base::Interner;
use crate::lex::Pragma;
use crate::source::{Pos, Span};

#[derive(Clone, Copy, Default)]
pub(super) struct Pragmas {
    pub half_enabled: bool,
    pub contraction_off: bool,
    pub pack: Option<u32>,
}

impl Pragmas {
    fn after(self, pragma: &Pragma, names: &Interner) -> Self {
        match *pragma {
            Pragma::Extension { name, enable } if matches!(&names[name], "cl_khr_fp16" | "all") => {
                Self { half_enabled: enable, ..self }
            }
            Pragma::FpContract(on) => Self { contraction_off: !on, ..self },
            Pragma::Pack(pack) => Self { pack, ..self },
            _ => self,
        }
    }
}

impl Sema<'_> {
    /// Applies those before the item, and notes what holds after each one inside it.
    pub(super) fn enter_pragmas(&mut self) {
        let mut state = self.tables.pragmas;
        for placed in &self.ast.pragmas {
            state = state.after(&placed.pragma, &self.cx.names);
            match placed.inside {
                Some(at) => self.inner_pragmas.push((at, state)),
                None => self.tables.pragmas = state,
            }
        }
    }

    /// `FP_CONTRACT` in a function ends with it; the others go on.
    pub(super) fn leave_pragmas(&mut self) {
        if let Some(&(_, last)) = self.inner_pragmas.last() {
            self.tables.pragmas = Pragmas { contraction_off: self.tables.pragmas.contraction_off, ..last };
        }
    }

    pub(super) fn pragmas_at(&self, span: Span) -> Pragmas {
        let order = |pos: Pos| (self.cx.sources.reading_order(pos), pos);
        let before = self.inner_pragmas.partition_point(|&(at, _)| order(at) < order(span.start));
        self.inner_pragmas[..before].last().map_or(self.tables.pragmas, |&(_, state)| state)
    }

    /// Whether `FP_CONTRACT` is on throughout the item.
    pub(super) fn contracts(&self) -> bool {
        !self.tables.pragmas.contraction_off && self.inner_pragmas.iter().all(|(_, state)| !state.contraction_off)
    }
}
