//! Checks an edited source again from shortly before the edit.
//!
//! A *checkpoint* is a clone of the front end between two external declarations of the last source. It serves every
//! text that begins like the one it has read. Each check leaves one before the end of the edit, where the next is likely.

use std::sync::{Arc, Mutex, PoisonError};

use super::{FrontEnd, Settings, Source};
use crate::source::{FileProvider, common_ends};

/// How far before its target a checkpoint is taken. The preprocessor reads ahead, and an edit is often followed by one
/// just before it.
const MARGIN: usize = 4 << 10;
/// Resuming is worth a clone only if it skips this many bytes.
const MIN_GAIN: usize = 8 << 10;
const MAX_CHECKPOINTS_PER_PROGRAM: usize = 3;
const MAX_PROGRAMS: usize = 4;

/// Those of the programs that were checked last. Any number of threads can share it.
#[derive(Default)]
pub struct Checkpoints(Mutex<Vec<History>>);

#[derive(Clone)]
struct History {
    settings: Settings,
    /// As they were last checked.
    sources: Vec<Source>,
    /// In source order.
    checkpoints: Vec<Arc<Checkpoint>>,
}

struct Checkpoint {
    /// How many bytes of the last source it depends on.
    end: usize,
    front_end: FrontEnd,
}

impl Checkpoints {
    /// A front end for `sources` that may have taken some steps. `start` makes one where no checkpoint serves.
    pub fn front_end(
        &self,
        settings: &Settings,
        sources: &[Source],
        files: &dyn FileProvider,
        start: impl FnOnce() -> FrontEnd,
    ) -> FrontEnd {
        let is_plain = sources.iter().all(|source| source.origin.is_none());
        let Some(Source { text, .. }) = sources.last().filter(|last| is_plain && last.text.len() > MIN_GAIN) else {
            return start();
        };
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let history = lock().iter().find(|history| history.is_of(settings, sources)).cloned();
        let (mut checkpoints, target) = history.map_or((Vec::new(), text.len() / 2), |it| it.after_edit(sources));

        checkpoints.retain(|checkpoint| checkpoint.front_end.preprocessor.would_read_the_same(files));
        let resumed = checkpoints.last().and_then(|checkpoint| {
            let mut front_end = checkpoint.front_end.clone();
            front_end.preprocessor.replace_unread_text(&mut front_end.cx, text.clone()).map(|()| front_end)
        });
        let mut front_end = resumed.unwrap_or_else(|| {
            checkpoints.clear();
            start()
        });
        if target >= checkpoints.last().map_or(0, |last| last.end) + MARGIN + MIN_GAIN {
            checkpoints.extend(Checkpoint::take(&mut front_end, text, target - MARGIN, files).map(Arc::new));
            checkpoints.drain(..checkpoints.len().saturating_sub(MAX_CHECKPOINTS_PER_PROGRAM));
        }

        let mut histories = lock();
        histories.retain(|history| !history.is_of(settings, sources));
        histories.truncate(MAX_PROGRAMS - 1);
        histories.insert(0, History { settings: settings.clone(), sources: sources.into(), checkpoints });
        front_end
    }
}

impl History {
    fn is_of(&self, settings: &Settings, sources: &[Source]) -> bool {
        let is_same_file = |(old, new): (&Source, &Source)| old.path.as_os_str() == new.path.as_os_str();
        self.settings == *settings
            && self.sources.len() == sources.len()
            && self.sources.iter().zip(sources).all(is_same_file)
    }

    /// The checkpoints that the new texts leave valid, and where the edit of the last one ends, or else zero.
    fn after_edit(mut self, sources: &[Source]) -> (Vec<Arc<Checkpoint>>, usize) {
        let mut texts = self.sources.iter().zip(sources).map(|(old, new)| (&old.text, &new.text));
        match texts.next_back().filter(|_| texts.all(|(old, new)| old == new)) {
            None => (Vec::new(), 0),
            Some((old, new)) if old == new => (self.checkpoints, 0),
            Some((old, new)) => {
                let (prefix, suffix) = common_ends(old, new);
                self.checkpoints.retain(|checkpoint| checkpoint.end <= prefix);
                (self.checkpoints, new.len() - suffix)
            }
        }
    }
}

impl Checkpoint {
    /// Steps until `front_end` has read `text`, its last source, up to `offset`.
    fn take(front_end: &mut FrontEnd, text: &[u8], offset: usize, files: &dyn FileProvider) -> Option<Self> {
        while front_end.step(files) {
            if let Some(read) = front_end.preprocessor.bytes_read_of_last_source().filter(|&read| read >= offset) {
                // The lexer looks ahead to find the end of a token, but never past a `;`.
                let end = read + memchr::memchr(b';', &text[read..])? + 1;
                return Some(Self { end, front_end: front_end.clone() });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use fastrand::Rng;

    use super::*;
    use crate::driver::{self, Built, Encoding};
    use crate::report;
    use crate::source::MemoryFiles;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        " ", " ", "\n", "// note\n", "/*", "*/", "{", "}", ";", "\"", "\\\n", "oops", "\n#if 0\n", "\n#endif\n",
        "\n#define ONE 2\n", "\n#include \"h.h\"\n", "\ntypedef int n;\n", "\n#line 7\n",
    ];

    #[test]
    fn resuming_changes_nothing() {
        let settings = Settings::new(&"-Wall -g --target=spirv64".parse().unwrap()).unwrap();
        let function = |index| format!("int f{index}(int n) {{\n    return n * ONE + __LINE__; /* {:99} */\n}}\n", "");
        let original = "#include \"h.h\"\n".to_owned() + &(0..250).map(function).collect::<String>();
        let visible = |Built { checked, output }| (report::findings(&checked.log), output.map(|it| it.bytes));
        let (mut rng, mut files, checkpoints) = (Rng::with_seed(1), MemoryFiles::default(), Checkpoints::default());
        let (mut text, mut cursor, starts) = (String::new(), 0, Cell::new(0));
        for edit in 0..80 {
            if edit % 4 == 0 {
                (text, cursor) = (original.clone(), rng.usize(original.len() / 2..original.len()));
            }
            if edit % 15 == 0 {
                files.insert("h.h", format!("#undef ONE\n#define ONE {edit}\n"));
            }
            cursor -= rng.usize(..1500);
            text.insert_str(cursor, rng.choice(PIECES).unwrap());
            let sources = [Source::new("a.cl", text.as_str())];
            let start = || {
                starts.set(starts.get() + 1);
                FrontEnd::new(&settings).with_sources(&sources)
            };
            let resume = || checkpoints.front_end(&settings, &sources, &files, start).build(Encoding::Binary, &files);
            let expected = driver::build(Encoding::Binary, &settings, &sources, &files).unwrap();
            assert_eq!(visible(driver::on_deep_stack(resume).unwrap()), visible(expected), "edit {edit}");
        }
        assert!(starts.get() < 55, "only {} of 80 checks resumed", 80 - starts.get());
    }
}
