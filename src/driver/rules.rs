//! The registry of every stage's rules, and the one rule that needs to know them all.

use crate::diagnostic::{Rule, rules};

/// Every rule, stage by stage.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    #[rustfmt::skip]
    let stages = [
        crate::lex::rules::RULES,
        crate::preprocess::rules::RULES,
        crate::syntax::rules::RULES,
        crate::lower::rules::RULES,
        crate::options::rules::RULES,
        RULES,
    ];
    stages.into_iter().flatten().copied()
}

rules! {
    /// A `-W` option names no warning, so it does nothing. `clspir explain` lists the names.
    ///
    /// Scripts written for clang may name warnings that clspir lacks. So `-Werror` leaves this a warning, and
    /// `-Wno-NAME` draws it only when the name is close to a known one.
    UNKNOWN_WARNING_OPTION = Warning "W0820" "unknown-warning-option",
        bad "// options: -Wmispelt-extension\nkernel void k() {}",
        good "// options: -Wmisspelt-extension\nkernel void k() {}";
}
