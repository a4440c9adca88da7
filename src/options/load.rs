//! The options that a runtime must still be given when it loads the output.

use super::table::Action;
use super::{Flags, OptionSpec, Options};
use crate::target::{Abi, Format, Version};

impl Flags {
    /// The spellings of the `-cl-` switches that are set, in the order of the table.
    pub(super) fn spellings(self) -> impl Iterator<Item = &'static str> {
        let is_set = move |option: &&OptionSpec| matches!(option.action, Action::Flag(flag) if self.contains(flag));
        OptionSpec::all().filter(is_set).map(|option| option.spellings[0])
    }
}

impl Options {
    /// Whether an option that was given takes effect only if the host passes [`Options::load_options`].
    pub fn needs_load_options(&self) -> bool {
        !(self.given_flags - Flags::SINGLE_PRECISION_CONSTANT).is_empty()
            || !self.vendor_options.is_empty()
            || self.load_version().is_some()
    }

    /// Without this, Intel's CPU runtime does not link the built-ins that take generic pointers.
    fn load_version(&self) -> Option<String> {
        let is_needed = self.target.format == Format::SpirV && self.version >= Version::V2_0;
        is_needed.then(|| format!("-cl-std=CL{}", self.version))
    }

    /// The options to pass to `clBuildProgram` along with the output.
    ///
    /// A module cannot record every switch, and the runtime generates the machine code. So all the switches are
    /// repeated, except the one that only gives literals their type.
    pub fn load_options(&self) -> String {
        // The extension cl_khr_spir requires these two.
        let format = self.target.is_spir().then_some("-x spir -spir-std=1.2");
        let version = self.load_version();
        let mut words = Vec::from_iter(format.or(version.as_deref()));
        // OpenCL C 1.x needs uniform work-groups. SPIR and SPIR-V do not say so, and older devices lack the switch.
        let has_switch = self.device.as_ref().is_some_and(|device| device.platform_version >= 200);
        let mut switches = self.given_flags - Flags::SINGLE_PRECISION_CONSTANT;
        if has_switch && self.version < Version::V2_0 && self.target.abi == Abi::Spir {
            switches |= Flags::UNIFORM_WORK_GROUP_SIZE;
        }
        for switch in switches.spellings() {
            words.push(switch);
        }
        words.extend(self.flags.contains(Flags::DEBUG_INFO).then_some("-g"));
        words.extend(self.vendor_options.iter().map(String::as_str));
        words.join(" ")
    }
}
