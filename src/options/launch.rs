//! What is known of how the host launches each kernel.

use std::collections::BTreeMap;

/// The launches of each kernel, by its name. The lints check each one, and guess what it leaves open.
pub type Launches = BTreeMap<String, Vec<Launch>>;

/// One way in which the host launches a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Launch {
    /// With 1 in the dimensions that the launch does not have. `reqd_work_group_size` overrides it.
    pub work_group_size: Option<[u32; 3]>,
    /// The values of integer arguments, by parameter name.
    pub arguments: BTreeMap<String, i64>,
    /// The sizes in bytes of the buffers behind `local` pointer arguments.
    pub local_sizes: BTreeMap<String, u64>,
}
