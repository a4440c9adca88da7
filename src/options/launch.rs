//! What is known of how the host launches each kernel.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The launches of each kernel, by its name. The lints check each one, and guess what it leaves open. All the programs
/// of a config share its table.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Launches(Arc<BTreeMap<String, Vec<Launch>>>);

impl Launches {
    /// Replaces those of the kernels that `later` names.
    pub fn overlay(&mut self, later: Self) {
        if self.is_empty() {
            *self = later;
        } else if !later.is_empty() {
            Arc::make_mut(&mut self.0).extend(Arc::unwrap_or_clone(later.0));
        }
    }
}

impl std::ops::Deref for Launches {
    type Target = BTreeMap<String, Vec<Launch>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl FromIterator<(String, Vec<Launch>)> for Launches {
    fn from_iter<I: IntoIterator<Item = (String, Vec<Launch>)>>(kernels: I) -> Self {
        Self(Arc::new(kernels.into_iter().collect()))
    }
}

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
