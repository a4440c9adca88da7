//! The findings of several units, as they come in.

use std::sync::Arc;

use super::checking::Checked;
use crate::project::{Baselines, Merger, Unit, Workspace};
use crate::report::Finding;
use crate::source::FileProvider;

#[derive(Default)]
pub struct Tally {
    pub merger: Merger,
    /// Whether the limit on errors is lifted.
    is_unlimited: bool,
}

impl Tally {
    /// `unit` as it is to be checked.
    pub fn adapt(&self, unit: &Unit) -> Unit {
        let mut unit = unit.clone();
        if self.is_unlimited {
            Arc::make_mut(&mut unit.settings.options).error_limit = 0;
        }
        unit
    }

    /// The findings that no baseline hides. Absent if hidden errors have used up the limit, which is now lifted, so
    /// that all units must be checked again.
    pub fn finish(&mut self, workspace: &Workspace, files: &dyn FileProvider) -> Checked<Option<Vec<Finding>>> {
        let mut report = std::mem::take(&mut self.merger).finish(files);
        let hidden = Baselines::new(workspace, None, files).filter(&mut report.findings)?;
        let needs_repeat = hidden > 0 && report.reached_limit.is_some() && !self.is_unlimited;
        self.is_unlimited |= needs_repeat;
        Ok((!needs_repeat).then_some(report.findings))
    }
}
