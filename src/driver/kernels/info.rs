//! Kernels described for their users.

use serde::Serialize;

use super::Usage;
use super::graph::ReferenceGraph;
use super::needs::Needs;
use crate::base::{Interner, OrderedMap};
use crate::driver::Checked;
use crate::hir::{Local, TranslationUnit};
use crate::lint::{RaceVerdict, race_verdicts};
use crate::options::Options;
use crate::target::Requirement;
use crate::types::{Kind, Space};

/// What a kernel takes, uses and needs, with the functions that it calls. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Kernel {
    /// As `clCreateKernel` takes it.
    pub name: String,
    /// In order.
    pub arguments: Vec<Argument>,
    /// Of all the arguments together.
    pub parameter_size: u64,
    /// Of its `local` variables. What the host passes through `local` pointers comes on top.
    pub local_memory: u64,
    /// Of the `constant` variables that it uses.
    pub constant_memory: u64,
    /// How many it has as arguments and as distinct constants.
    pub samplers: u64,
    /// From `reqd_work_group_size`.
    pub required_work_group_size: Option<[u32; 3]>,
    /// The macros of the optional features and extensions that it uses.
    pub features: Vec<&'static str>,
    /// Whether it has races on local memory. Only `info` works this out, as a proof takes time.
    pub local_races: Option<RaceVerdict>,
}

/// One argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// Empty if it has none.
    pub name: String,
    /// As it is written, such as `global const float *`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// For a pointer: `global`, `constant` or `local`.
    pub address_space: Option<String>,
    /// For an image or a pipe: `read_only`, `write_only` or `read_write`.
    pub access: Option<String>,
    /// In bytes.
    pub size: u64,
}

impl Checked {
    /// The kernels that the program defines, in order. There are none after an error that no option relaxes.
    pub fn kernels(&self) -> Vec<Kernel> {
        if !self.log.is_valid {
            return Vec::new();
        }
        let unit = &self.unit;
        let (names, graph, mut needs) = (&self.log.cx.names, ReferenceGraph::new(unit), Needs::new(unit));
        let requirements = graph.requirements(|item| needs.of_item(item));
        let graph = graph.into_resources();
        let describe = |(id, needed): (_, Requirement)| {
            let usage = Usage::new(id, &graph, unit);
            let bodies = usage.kernel.body.iter();
            let parameters = bodies.flat_map(|body| body.parameters.iter().map(|&id| &body.locals[id]));
            Kernel {
                name: names[usage.kernel.name].to_owned(),
                arguments: parameters.map(|parameter| argument(parameter, unit, names)).collect(),
                parameter_size: usage.parameter_size(),
                local_memory: usage.memory(Space::Local),
                constant_memory: usage.memory(Space::Constant),
                samplers: usage.samplers(),
                required_work_group_size: usage.kernel.kernel_attributes.required_size,
                features: needed.names().collect(),
                local_races: None,
            }
        };
        unit.kernels().zip(requirements).map(describe).collect()
    }

    /// The same, with [`Kernel::local_races`].
    pub fn kernels_with_verdicts(&self, options: &Options) -> Vec<Kernel> {
        let mut verdicts: OrderedMap<_, _> = race_verdicts(&self.log.cx, &self.unit, options).into_iter().collect();
        let described = self.kernels().into_iter().zip(self.unit.kernels());
        described.map(|(kernel, id)| Kernel { local_races: verdicts.swap_remove(&id), ..kernel }).collect()
    }
}

fn argument(parameter: &Local, unit: &TranslationUnit, names: &Interner) -> Argument {
    let (types, ty) = (&unit.types, parameter.ty);
    Argument {
        name: parameter.name.map_or("", |name| &names[name]).to_owned(),
        type_name: types.display(ty, names),
        address_space: types.pointee(ty).and_then(|pointee| Some(pointee.space()?.to_string())),
        access: match types.kind(ty) {
            Kind::Image(_, access) | Kind::Pipe(_, access) => Some(access.to_string()),
            _ => None,
        },
        size: types.size(ty),
    }
}
