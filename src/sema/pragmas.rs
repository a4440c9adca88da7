//! The pragmas that affect semantic analysis, and where each is in force.

use crate::base::Interner;
use crate::lex::Pragma;
use crate::source::{SourceLoc, SourceMap};
use crate::syntax::ast::PlacedPragma;

#[derive(Clone, Copy, Default)]
pub struct PragmaState {
    /// `#pragma OPENCL EXTENSION cl_khr_fp16 : enable` (OpenCL C 6.12.1)
    pub half_enabled: bool,
    /// `#pragma OPENCL FP_CONTRACT OFF` (OpenCL C 6.15.2.1)
    contraction_off: bool,
    /// `#pragma pack`: the largest alignment of a member.
    pub pack: Option<u32>,
}

impl PragmaState {
    fn apply(&mut self, pragma: &Pragma, names: &Interner) {
        match *pragma {
            Pragma::Extension { name, enable } if matches!(&names[name], "cl_khr_fp16" | "all") => {
                self.half_enabled = enable;
            }
            Pragma::FpContract(is_on) => self.contraction_off = !is_on,
            Pragma::Pack(pack) => self.pack = pack,
            _ => {}
        }
    }
}

#[derive(Clone, Default)]
pub struct Pragmas {
    /// The state at the start of the current external declaration.
    pub at_start: PragmaState,
    /// The state after each pragma inside it, in source order.
    inside: Vec<(SourceLoc, PragmaState)>,
}

impl Pragmas {
    /// `pragmas` are those before and inside the next external declaration.
    pub fn begin_item(&mut self, pragmas: &[PlacedPragma], names: &Interner) {
        let mut state = self.at_start;
        for placed in pragmas {
            state.apply(&placed.pragma, names);
            match placed.inside {
                Some(location) => self.inside.push((location, state)),
                None => self.at_start = state,
            }
        }
    }

    /// An `FP_CONTRACT` pragma inside a function ends with it. The others stay in force.
    pub fn end_item(&mut self) {
        if let Some(&(_, last)) = self.inside.last() {
            self.at_start = PragmaState { contraction_off: self.at_start.contraction_off, ..last };
        }
        self.inside.clear();
    }

    pub fn at(&self, location: SourceLoc, sources: &SourceMap) -> PragmaState {
        let order = |location| (sources.reading_order(location), location);
        let preceding = self.inside.partition_point(|&(pragma, _)| order(pragma) < order(location));
        self.inside[..preceding].last().map_or(self.at_start, |&(_, state)| state)
    }

    /// Whether `FP_CONTRACT` is on throughout the current external declaration.
    pub fn allow_contraction(&self) -> bool {
        !self.at_start.contraction_off && self.inside.iter().all(|(_, state)| !state.contraction_off)
    }
}
