//! The registry of every stage's rules, and the driver's own.

pub mod back_end;
pub mod project;

use crate::diagnostic::{Rule, rules};

/// The part of a compilation that reports a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    FrontEnd,
    /// Runs only under `--device`.
    DeviceLimits,
    BackEnd,
    /// Runs once for a whole folder.
    Project,
}

/// Every rule with its phase, stage by stage.
pub fn registry() -> impl Iterator<Item = (&'static Rule, Phase)> {
    let stages = [
        (crate::lex::rules::RULES, Phase::FrontEnd),
        (crate::preprocess::rules::RULES, Phase::FrontEnd),
        (crate::syntax::rules::RULES, Phase::FrontEnd),
        (crate::sema::rules::RULES, Phase::FrontEnd),
        (crate::sema::warnings::RULES, Phase::FrontEnd),
        (crate::lint::rules::RULES, Phase::FrontEnd),
        (crate::lower::rules::RULES, Phase::BackEnd),
        (crate::options::rules::RULES, Phase::FrontEnd),
        (super::kernels::rules::RULES, Phase::DeviceLimits),
        (back_end::RULES, Phase::BackEnd),
        (RULES, Phase::FrontEnd),
        (project::RULES, Phase::Project),
    ];
    stages.into_iter().flat_map(|(rules, phase)| rules.iter().map(move |&rule| (rule, phase)))
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    registry().map(|(rule, _)| rule)
}

rules! {
    /// A `-W` option names no warning, so it does nothing. `clspir explain` lists the names.
    ///
    /// Scripts written for clang may name warnings that clspir lacks. So `-Werror` leaves this a warning, and
    /// `-Wno-NAME` is reported only when the name is close to a known one.
    UNKNOWN_WARNING_OPTION = Warning "W0820" "unknown-warning-option",
        bad "// options: -Wmispelt-extension\nkernel void k() {}",
        good "// options: -Wmisspelt-extension\nkernel void k() {}";

    /// A `clspir: allow(...)` comment names a warning that its line does not have. Left in place, it would hide the
    /// next real one.
    ///
    /// A comment is used if any variant, device or including file of the check uses it. One in text that `#if` skips,
    /// or for a warning that is off, is not reported.
    UNUSED_SUPPRESSION = Warning "W0821" "unused-suppression",
        bad "float red(float4 c) { return c.x; } // clspir: allow(opencl-unsupported-rgba)\n",
        good "float red(float4 c) { return c.r; } // clspir: allow(opencl-unsupported-rgba)\n";

    /// A comment starts with `clspir:` and allows nothing. It must go on with `allow(...)` or `allow-file(...)`, which
    /// hold the names or codes of warnings, with commas between them. A reason may follow.
    MALFORMED_SUPPRESSION = Warning "W0822" "malformed-suppression",
        bad "float red(float4 c) { return c.r; } // clspir: allow(opencl-unsuported-rgba)\n",
        good "float red(float4 c) { return c.r; } // clspir: allow(opencl-unsupported-rgba)\n";
}
