//! Reads the headers that many compilations begin with only once.
//!
//! A source's [`Lead`] is the directives before its first token. Each time the preprocessor comes back to the lead
//! from a header, and the parser is between two items, the front end is cloned. A later compilation takes up the
//! furthest such *preamble* whose directives its own lead begins with, if the options and the folder are the same and
//! every file still has the same contents. Comments between the directives, the source's name and all that follows may
//! differ: the source is swapped in under the preamble, and the positions in its directives move with it.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{FrontEnd, Settings, Source};
use crate::preprocess::Lead;
use crate::source::FileProvider;

/// A clone costs about as much as reading this fraction of the source again.
const CLONE_COST: usize = 64;
/// What the smallest preamble counts for, in bytes.
const LEAST_WEIGHT: usize = 16 << 10;

/// The preambles that were used last. Any number of threads can share them.
pub struct Preambles {
    start: fn(&Settings) -> FrontEnd,
    budget: usize,
    /// Those to drop first come first. Each comes before those that it was built on.
    kept: Mutex<Vec<Arc<Preamble>>>,
}

struct Preamble {
    origin: Arc<Origin>,
    /// How many of the lead's directives have been read.
    directives: usize,
    /// The bytes of source that only it keeps in memory.
    weight: usize,
    front_end: FrontEnd,
}

/// The compilation that a preamble was taken from.
struct Origin {
    settings: Settings,
    /// The sources before the last, which a preamble holds whole.
    earlier: Vec<Source>,
    path: Arc<Path>,
    lead: Lead,
}

impl Preambles {
    /// `start` makes a front end with no source yet. What is kept stands for about `budget` bytes of source.
    pub fn new(start: fn(&Settings) -> FrontEnd, budget: usize) -> Self {
        Self { start, budget, kept: Mutex::default() }
    }

    /// A front end for `sources` that has read the headers of the last one's lead, and perhaps one item more. Call it
    /// within [`on_deep_stack`](super::on_deep_stack).
    pub fn front_end(&self, settings: &Settings, sources: &[Source], files: &dyn FileProvider) -> FrontEnd {
        let fresh = || (self.start)(settings).with_sources(sources);
        let has_host_string = sources.iter().any(|source| source.origin.is_some());
        let Some((last, earlier)) = sources.split_last().filter(|_| !has_host_string) else { return fresh() };
        let Some(lead) = Lead::new(&last.text) else { return fresh() };
        let origin =
            Arc::new(Origin { settings: settings.clone(), earlier: earlier.into(), path: last.path.clone(), lead });
        let resumed = self.resume(&origin, files);
        let mut saved = resumed.as_ref().map_or(0, |front_end| front_end.preprocessor.bytes_included());
        let mut front_end = resumed.unwrap_or_else(fresh);
        while front_end.preprocessor.is_within(&origin.lead, &front_end.cx) {
            if !front_end.run_directives(files) {
                if front_end.step(files) {
                    continue;
                }
                break;
            }
            let bytes = front_end.preprocessor.bytes_included();
            let Some(directives) = front_end.preprocessor.directives_read(&origin.lead, &front_end.cx) else { break };
            if bytes - saved > bytes / CLONE_COST {
                let weight = (bytes - saved + bytes / CLONE_COST).max(LEAST_WEIGHT);
                if !self.keep(Preamble { origin: origin.clone(), directives, weight, front_end: front_end.clone() }) {
                    break;
                }
                saved = bytes;
            }
        }
        front_end
    }

    fn resume(&self, origin: &Origin, files: &dyn FileProvider) -> Option<FrontEnd> {
        let fitting = origin.promote_fitting(&mut self.lock());
        let Preamble { origin: old, directives, front_end, .. } = &**fitting.iter().find(|preamble| {
            let is_current = preamble.is_current(origin, files);
            if !is_current {
                self.lock().retain(|kept| !Arc::ptr_eq(kept, preamble));
            }
            is_current
        })?;
        let mut resumed = front_end.clone();
        let FrontEnd { preprocessor, cx, .. } = &mut resumed;
        preprocessor.swap_source(cx, origin.path.clone(), &old.lead, &origin.lead, *directives)?;
        Some(resumed)
    }

    /// Returns false if another thread was first. What this one goes on to read would then keep a second copy alive.
    fn keep(&self, preamble: Preamble) -> bool {
        let (mut kept, origin) = (self.lock(), preamble.origin.clone());
        if kept.iter().any(|other| other.directives == preamble.directives && other.fits(&origin)) {
            return false;
        }
        kept.push(Arc::new(preamble));
        // Those in use stay, however large they are.
        let others = kept.len() - origin.promote_fitting(&mut kept).len();
        let mut weight: usize = kept.iter().map(|preamble| preamble.weight).sum();
        let excess = kept[..others].iter().take_while(|preamble| {
            weight -= preamble.weight;
            weight + preamble.weight > self.budget
        });
        let excess = excess.count();
        let dropped: Vec<_> = kept.drain(..excess).collect();
        drop((kept, dropped));
        true
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<Preamble>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Origin {
    /// Moves the preambles that fit to the end, and returns them, furthest first.
    fn promote_fitting(&self, kept: &mut Vec<Arc<Preamble>>) -> Vec<Arc<Preamble>> {
        let mut fitting: Vec<_> = kept.extract_if(.., |preamble| preamble.fits(self)).collect();
        fitting.sort_by_key(|preamble| std::cmp::Reverse(preamble.directives));
        kept.extend(fitting.iter().cloned());
        fitting
    }
}

impl Preamble {
    fn fits(&self, new: &Origin) -> bool {
        // Equal paths may be spelt differently, and the spelling shows.
        fn spelling(origin: &Origin) -> impl Iterator<Item = &std::ffi::OsStr> {
            origin.earlier.iter().map(|source| &*source.path).chain(origin.path.parent()).map(Path::as_os_str)
        }
        let old = &*self.origin;
        new.lead.begins_like(&old.lead, self.directives)
            && old.settings == new.settings
            && spelling(old).eq(spelling(new))
    }

    fn is_current(&self, new: &Origin, files: &dyn FileProvider) -> bool {
        self.origin.earlier.iter().zip(&new.earlier).all(|(old, new)| old.text == new.text)
            && self.front_end.preprocessor.would_read_the_same(files)
    }
}

#[cfg(test)]
mod tests;
