//! Lists of targets, for one run that builds them all.

use std::fmt;

use super::table::offload_names;
use super::{OptionError, Options, Request};
use crate::base::OrderedSet;
use crate::target::{AMDGCN, Format, Processor, Target};

/// An entry of `--offload`. Displays as its processor, or else as its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offload {
    pub target: &'static Target,
    pub processor: Option<Processor>,
}

/// An entry of `--offload` or `--no-offload`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OffloadChange {
    Add(Offload),
    Remove(Offload),
    RemoveAll,
}

impl Offload {
    fn parse(name: &str) -> Result<Self, OptionError> {
        let by_target = Target::find(name).map(|target| Self { target, processor: None });
        let by_processor = || Processor::find(name).map(|it| Self { target: it.target, processor: Some(it) });
        by_target.or_else(by_processor).ok_or_else(|| {
            let advice = "name a target such as `spirv64`, or a processor such as `gfx1030` or `sm_90`";
            OptionError::misspelled("target or processor", name, offload_names(), advice)
        })
    }

    /// Its id in a bundle: a kind, the four parts of a triple, and a target id.
    pub fn bundle_id(self) -> String {
        let triple = self.target.triple.trim_end_matches("-unknown");
        let empty_parts = "-".repeat(4 - triple.split('-').count());
        format!("hip-{triple}{empty_parts}-{}", self.processor.map_or("generic", |processor| processor.name))
    }
}

impl fmt::Display for Offload {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.processor.map_or(self.target.name, |processor| processor.name))
    }
}

impl Options {
    pub fn as_offload(&self) -> Offload {
        Offload { target: self.target, processor: self.processor }
    }
}

impl Request {
    pub(super) fn add_offloads(&mut self, names: &str) -> Result<(), OptionError> {
        for name in names.split(',') {
            self.offloads.push(OffloadChange::Add(Offload::parse(name)?));
        }
        Ok(())
    }

    pub(super) fn remove_offloads(&mut self, names: &str) -> Result<(), OptionError> {
        for name in names.split(',') {
            self.offloads.push(match name {
                "all" => OffloadChange::RemoveAll,
                _ => OffloadChange::Remove(Offload::parse(name)?),
            });
        }
        Ok(())
    }

    /// Whether `--offload` was given.
    pub fn has_offloads(&self) -> bool {
        self.offloads.iter().any(|change| matches!(change, OffloadChange::Add(_)))
    }

    fn offload_list(&self) -> Vec<Offload> {
        let mut entries = Vec::new();
        for &change in &self.offloads {
            match change {
                OffloadChange::Add(entry) => entries.push(entry),
                OffloadChange::Remove(removed) => entries.retain(|&entry| entry != removed),
                OffloadChange::RemoveAll => entries.clear(),
            }
        }
        entries
    }

    /// One request for each entry of `--offload`, or without that option this one. An option that suits only some
    /// targets goes to those. If it suits none it goes to all, and validation refuses it.
    pub fn for_each_target(&self) -> Result<Vec<Self>, OptionError> {
        if !self.has_offloads() {
            return Ok(vec![self.clone()]);
        }
        let entries = self.offload_list();
        if entries.is_empty() {
            return Err(OptionError::new("`--no-offload` leaves no target to build"));
        }
        if self.target.is_some() {
            let error = OptionError::new("`--target` and `--offload` both choose the target");
            return Err(error.with_help("add the target to the list of `--offload`"));
        }
        let takes_processor = |entry: &Offload| {
            entry.processor.is_none() && self.processor.is_some_and(|processor| processor.target == entry.target)
        };
        if let Some(processor) = self.processor.filter(|_| !entries.iter().any(takes_processor)) {
            let error = OptionError::new(format!("no entry of `--offload` takes `-mcpu={}`", processor.name));
            return Err(error.with_help("add the processor to the list"));
        }
        let completed = |entry: &Offload| match takes_processor(entry) {
            true => Offload { processor: self.processor, ..*entry },
            false => *entry,
        };
        let entries: OrderedSet<_> = entries.iter().map(completed).collect();
        let request = |&Offload { target, processor }: &Offload| {
            let goes_to = |suits: fn(&Target) -> bool| suits(target) || !entries.iter().any(|it| suits(it.target));
            let is_for_amdgcn = goes_to(|target| *target == AMDGCN);
            Self {
                target: Some(target),
                processor,
                offloads: Vec::new(),
                dialect: self.dialect.filter(|_| goes_to(Target::is_spir)),
                spirv_minor: self.spirv_minor.filter(|_| goes_to(|target| target.format == Format::SpirV)),
                runtime: self.runtime.filter(|_| is_for_amdgcn),
                code_object_version: self.code_object_version.filter(|_| is_for_amdgcn),
                ..self.clone()
            }
        };
        Ok(entries.iter().map(request).collect())
    }
}
