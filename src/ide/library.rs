//! The built-in functions as the specification presents them.

use strum::VariantNames;

use super::{Role, Signature};
use crate::base::Interner;
use crate::builtins::{self, Entry, Form, Function, Library, Overload};
use crate::hir::Intrinsic;
use crate::options::Options;
use crate::sema::intrinsic_requirement;
use crate::target::{Requirement, Version};
use crate::types::Types;

/// The built-ins under one set of options, with types of their own.
pub struct Catalogue<'a> {
    options: &'a Options,
    library: Library,
    pub types: Types,
    pub names: Interner,
}

impl<'a> Catalogue<'a> {
    pub fn new(options: &'a Options) -> Self {
        let mut names = Interner::default();
        Self { options, library: Library::default(), types: Types::new(options.target.address_bits, &mut names), names }
    }

    /// Those that are switched off included.
    pub fn overloads(&mut self, form: Form) -> Vec<Overload> {
        self.library.expand(form, self.options, &mut self.types, &mut self.names).collect()
    }

    fn is_on(&mut self, form: Form) -> bool {
        let mut overloads = self.library.expand(form, self.options, &mut self.types, &mut self.names);
        overloads.any(|overload| self.options.meets(overload.requirement))
    }

    /// The forms that are switched on, or all if none is.
    pub fn forms(&mut self, function: Function) -> Vec<Form> {
        let forms: Vec<_> = function.forms().filter(|&form| self.is_on(form)).collect();
        if forms.is_empty() { function.forms().collect() } else { forms }
    }

    /// What the plainest use of the built-in `name` needs.
    pub fn requirement(&mut self, name: &str) -> Option<Requirement> {
        match builtins::find(name) {
            Some(Entry::Type(ty) | Entry::Reinterpret(ty)) => Some(ty.requirement()),
            Some(Entry::Constant(constant)) => Some(constant.requirement()),
            Some(Entry::Function(function)) => {
                let form = function.forms().find(|&form| self.is_on(form)).or(function.forms().next())?;
                let needs = self.overloads(form).into_iter().map(|overload| overload.requirement);
                needs.min_by_key(|&needed| (!self.options.meets(needed), needed.features().iter().count()))
            }
            None => name.parse().ok().map(intrinsic_requirement),
        }
    }

    /// Each way to call the built-in `name`, once.
    pub fn signatures(&mut self, name: &str) -> Vec<Signature> {
        match (builtins::find(name), name.parse()) {
            (Some(Entry::Function(function)), _) => distinct(name, self.forms(function)),
            (Some(Entry::Reinterpret(_)), _) => {
                vec![Signature::new(&format!("{} {name}", name.trim_start_matches("as_")), ["gentype x"])]
            }
            (None, Ok(intrinsic)) => {
                let (result, lists, _) = described(intrinsic);
                lists
                    .iter()
                    .map(|list| Signature::new(&format!("{result}{name}"), list.split_terminator(", ")))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn distinct(name: &str, forms: impl IntoIterator<Item = Form>) -> Vec<Signature> {
    let mut signatures = Vec::new();
    for form in forms {
        let signature = Signature::new(&format!("{} {name}", form.result()), form.parameters());
        if !signatures.contains(&signature) {
            signatures.push(signature);
        }
    }
    signatures
}

pub fn names() -> impl Iterator<Item = &'static str> {
    builtins::names().chain(Intrinsic::VARIANTS.iter().copied())
}

pub fn role(name: &str) -> Option<Role> {
    match builtins::find(name) {
        Some(Entry::Type(_)) => Some(Role::Type),
        Some(Entry::Constant(_)) => Some(Role::Enumerator),
        Some(Entry::Function(_) | Entry::Reinterpret(_)) => Some(Role::Function),
        None => name.parse::<Intrinsic>().ok().map(|_| Role::Function),
    }
}

pub fn summary(name: &str) -> Option<&'static str> {
    builtins::summary(name).or_else(|| Some(described(name.parse().ok()?).2))
}

/// A sentence on what `requirement` asks for, unless every device has it.
pub fn needs(requirement: Requirement, options: &Options) -> Option<String> {
    if !options.meets(requirement) {
        return Some(format!("Not available here: it needs {}.", options.lack(requirement).needs));
    }
    let version = Some(requirement.version()).filter(|&version| version > Version::V1_0);
    let mut needs: Vec<_> = version.iter().map(|version| format!("OpenCL C {version}")).collect();
    needs.extend(requirement.features().iter().map(|feature| format!("`{feature}`")));
    needs.extend(requirement.includes(Requirement::SUB_GROUPS).then(|| "sub-groups".to_owned()));
    (!needs.is_empty()).then(|| format!("Needs {}.", needs.join(" and ")))
}

/// The result, the parameter lists and the summary of a built-in that `headers/` cannot describe.
fn described(intrinsic: Intrinsic) -> (&'static str, &'static [&'static str], &'static str) {
    use Intrinsic::*;
    const PACKET: &[&str] =
        &["pipe gentype p, gentype *ptr", "pipe gentype p, reserve_id_t id, uint index, gentype *ptr"];
    const ENQUEUE: &[&str] = &[
        "queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, block, ...",
        "queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, uint count, const clk_event_t *wait_list, \
         clk_event_t *event, block, ...",
    ];
    const RANGE: &[&str] = &["ndrange_t range, block"];
    match intrinsic {
        Printf => ("int ", &["constant char *format, ..."], "Writes formatted text to the host's standard output."),
        ToGlobal => ("global gentype *", &["gentype *ptr"], "The pointer as a `global` one, or null if it is not."),
        ToLocal => ("local gentype *", &["gentype *ptr"], "The pointer as a `local` one, or null if it is not."),
        ToPrivate => ("private gentype *", &["gentype *ptr"], "The pointer as a `private` one, or null if it is not."),
        ReadPipe => ("int ", PACKET, "Takes a packet from a pipe, and gives 0 if there was one."),
        WritePipe => ("int ", PACKET, "Puts a packet into a pipe, and gives 0 if there was room."),
        ReserveReadPipe
        | ReserveWritePipe
        | WorkGroupReserveReadPipe
        | WorkGroupReserveWritePipe
        | SubGroupReserveReadPipe
        | SubGroupReserveWritePipe => {
            ("reserve_id_t ", &["pipe gentype p, uint num_packets"], "Sets aside consecutive packets of a pipe.")
        }
        CommitReadPipe
        | CommitWritePipe
        | WorkGroupCommitReadPipe
        | WorkGroupCommitWritePipe
        | SubGroupCommitReadPipe
        | SubGroupCommitWritePipe => ("void ", &["pipe gentype p, reserve_id_t id"], "Ends a reservation of packets."),
        GetPipeNumPackets => ("uint ", &["pipe gentype p"], "How many packets a pipe holds at this moment."),
        GetPipeMaxPackets => ("uint ", &["pipe gentype p"], "How many packets a pipe can hold."),
        EnqueueKernel => ("int ", ENQUEUE, "Has a block run as a kernel over a range."),
        GetKernelWorkGroupSize => ("uint ", &["block"], "The largest work-group that can run a block."),
        GetKernelPreferredWorkGroupSizeMultiple => {
            ("uint ", &["block"], "The number of which a block's work-group size is best a multiple.")
        }
        GetKernelSubGroupCountForNdrange => ("uint ", RANGE, "How many sub-groups each work-group would have."),
        GetKernelMaxSubGroupSizeForNdrange => ("uint ", RANGE, "The largest sub-group that a block would run in."),
        Unreachable => ("void ", &[""], "Promises that this place is never reached."),
        Trap => ("void ", &[""], "Stops the program."),
        Memcpy => ("void *", &["void *to, const void *from, size_t size"], "Copies bytes."),
        Memset => ("void *", &["void *to, uchar value, size_t size"], "Fills bytes with one value."),
    }
}
