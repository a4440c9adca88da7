//! Parses only once the headers that many translation units begin with.
//!
//! Each time that the preprocessor returns from a header to the source's [`LeadingDirectives`], and the parser is
//! between two external declarations, the front end is cloned. Like clangd, this calls the clone a *preamble*. A later
//! compilation resumes from the longest preamble whose directives it begins with, if the options and the folder are the
//! same and every file still has the same contents. Comments between the directives, the source's name and all that
//! follows may differ: the new source replaces the old one in the clone, and the locations in its directives move.

use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::{FrontEnd, Settings, Source};
use crate::preprocess::LeadingDirectives;
use crate::source::{FileProvider, Text};

/// Cloning a front end costs about as much as reading one part in this many of its source again.
const CLONE_COST_DIVISOR: usize = 64;
/// After the last header it pays sooner: that is one clone, however many headers there are, and many sources may use it.
const LAST_CLONE_COST_DIVISOR: usize = 1024;
/// What the smallest preamble counts for, in bytes.
const MIN_WEIGHT: usize = 16 << 10;

/// A cache of the most recently used preambles. Any number of threads can share it.
pub struct Preambles {
    start: fn(&Settings) -> FrontEnd,
    budget: usize,
    /// How many threads go through sources in [`Self::order`], each on its own.
    threads: usize,
    /// In the order of eviction. Each comes before the shorter ones that it extends.
    cached: Mutex<Vec<Arc<Preamble>>>,
}

struct Preamble {
    /// That of the compilation which it was cloned from.
    key: Arc<Key>,
    /// How many of the leading directives have been read.
    directives: usize,
    /// The bytes of source that only it keeps in memory.
    weight: usize,
    front_end: FrontEnd,
}

/// What decides whether a compilation can resume from a preamble.
struct Key {
    settings: Settings,
    /// The sources before the last, which a preamble holds whole.
    earlier: Vec<Source>,
    /// The path and the directives of the last source.
    path: Arc<Path>,
    leading: LeadingDirectives,
}

impl Preambles {
    /// `start` makes a front end with no source yet. The cache holds about `budget` bytes of source.
    pub fn new(start: fn(&Settings) -> FrontEnd, budget: usize) -> Self {
        Self { start, budget, threads: 0, cached: Mutex::default() }
    }

    /// Lets the cache outgrow its budget, so that `threads` do not evict the preambles that the others are using.
    pub fn for_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// A key that sorts texts with the same first directives together. In that order, each preamble is made once.
    pub fn order(text: &Text) -> impl Ord + Send + use<> {
        let hashes =
            |leading: LeadingDirectives| Vec::from_iter(leading.spellings().map(|it| FxBuildHasher.hash_one(it)));
        LeadingDirectives::new(text).map(hashes)
    }

    /// A cache that starts with the same preambles. What it adds or evicts does not change this one.
    pub fn fork(&self) -> Self {
        Self { cached: Mutex::new(self.lock().clone()), ..*self }
    }

    /// A front end for `sources` that has read the headers of the last one's leading directives, and perhaps one
    /// declaration more. Call it within [`on_deep_stack`](super::on_deep_stack).
    pub fn front_end(&self, settings: &Settings, sources: &[Source], files: &dyn FileProvider) -> FrontEnd {
        let fresh = || (self.start)(settings).with_sources(sources);
        let Some(key) = Key::new(settings, sources).map(Arc::new) else { return fresh() };
        let resumed = self.resume(&key, files);
        let mut bytes_cached = resumed.as_ref().map_or(0, |front_end| front_end.preprocessor.bytes_included());
        let mut front_end = resumed.unwrap_or_else(fresh);
        let includes = key.leading.spellings().zip(1..).filter(|(it, _)| memmem::find(it, b"include").is_some());
        let last_include = includes.last().map(|(_, directives)| directives);
        while let Some(directives) = read_next_header(&mut front_end, &key.leading, files) {
            let bytes = front_end.preprocessor.bytes_included();
            let (gain, cost) = (bytes - bytes_cached, bytes / CLONE_COST_DIVISOR);
            if gain > cost || Some(directives) == last_include && gain > bytes / LAST_CLONE_COST_DIVISOR {
                let weight = (gain + cost).max(MIN_WEIGHT);
                if !self.insert(Preamble { key: key.clone(), directives, weight, front_end: front_end.clone() }) {
                    break;
                }
                bytes_cached = bytes;
            }
        }
        front_end
    }

    /// A clone of the longest preamble that matches `key`. It evicts the longer ones whose files have changed.
    fn resume(&self, key: &Key, files: &dyn FileProvider) -> Option<FrontEnd> {
        let matching = key.touch_matching(&mut self.lock());
        for preamble in matching {
            if preamble.is_up_to_date(key, files) {
                let mut resumed = preamble.front_end.clone();
                let FrontEnd { preprocessor, cx, .. } = &mut resumed;
                preprocessor.swap_source(
                    cx,
                    key.path.clone(),
                    &preamble.key.leading,
                    &key.leading,
                    preamble.directives,
                )?;
                return Some(resumed);
            }
            self.lock().retain(|cached| !Arc::ptr_eq(cached, &preamble));
        }
        None
    }

    /// Returns false if another thread has cached the same preamble. Longer ones from this thread would then keep a
    /// second copy of its text alive.
    fn insert(&self, preamble: Preamble) -> bool {
        let (mut cached, key) = (self.lock(), preamble.key.clone());
        if cached.iter().any(|other| other.directives == preamble.directives && other.matches(&key)) {
            return false;
        }
        cached.push(Arc::new(preamble));
        // Those in use stay, however large they are.
        let evictable = cached.len() - key.touch_matching(&mut cached).len();
        let mut weight: usize = cached.iter().map(|preamble| preamble.weight).sum();
        let largest = cached.iter().map(|preamble| preamble.front_end.preprocessor.bytes_included()).max();
        let (budget, mut evicted) = (self.budget + self.threads * largest.unwrap_or(0), 0);
        while weight > budget && evicted < evictable {
            weight -= cached[evicted].weight;
            evicted += 1;
        }
        // Freeing a front end takes long, so the lock is released first.
        let evicted: Vec<_> = cached.drain(..evicted).collect();
        drop((cached, evicted));
        true
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<Preamble>>> {
        self.cached.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs `front_end` until it returns from a header to `leading`, and tells how many of those directives it has read.
fn read_next_header(front_end: &mut FrontEnd, leading: &LeadingDirectives, files: &dyn FileProvider) -> Option<usize> {
    while front_end.preprocessor.is_within(leading, &front_end.cx) {
        if front_end.run_directives(files) {
            return front_end.preprocessor.directives_read(leading, &front_end.cx);
        }
        if !front_end.step(files) {
            break;
        }
    }
    None
}

impl Key {
    /// `None` where no preamble can serve. A host string cannot replace another, as each has its own map to its file.
    fn new(settings: &Settings, sources: &[Source]) -> Option<Self> {
        let (last, earlier) = sources.split_last().filter(|_| sources.iter().all(|source| source.origin.is_none()))?;
        let leading = LeadingDirectives::new(&last.text)?;
        Some(Self { settings: settings.clone(), earlier: earlier.into(), path: last.path.clone(), leading })
    }

    /// Marks the preambles that match as the most recently used, and returns them, longest first.
    fn touch_matching(&self, cached: &mut Vec<Arc<Preamble>>) -> Vec<Arc<Preamble>> {
        let mut matching: Vec<_> = cached.extract_if(.., |preamble| preamble.matches(self)).collect();
        matching.sort_by_key(|preamble| std::cmp::Reverse(preamble.directives));
        cached.extend(matching.iter().cloned());
        matching
    }

    /// The paths that a preamble keeps, as text: `./a` equals `a` as a path, but shows differently in diagnostics.
    fn paths(&self) -> impl Iterator<Item = &OsStr> {
        self.earlier.iter().map(|source| &*source.path).chain(self.path.parent()).map(Path::as_os_str)
    }
}

impl Preamble {
    fn matches(&self, new: &Key) -> bool {
        let old = &*self.key;
        new.leading.begins_like(&old.leading, self.directives)
            && old.settings == new.settings
            && old.paths().eq(new.paths())
    }

    fn is_up_to_date(&self, new: &Key, files: &dyn FileProvider) -> bool {
        self.key.earlier.iter().zip(&new.earlier).all(|(old, new)| old.text == new.text)
            && self.front_end.preprocessor.would_read_the_same(files)
    }
}

#[cfg(test)]
mod tests;
