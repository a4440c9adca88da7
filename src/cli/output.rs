//! Writing results, whole or not at all.
//!
//! A file is written beside its place and then renamed into it. What cannot be replaced, such as a pipe or a device,
//! is written to directly.

use std::fs::{self, File, Permissions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Failure;
use super::disk::STDIN;
use super::interrupt::uninterrupted;
use crate::report::printable_lines;

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    printed(stream(io::stdout().lock(), bytes.as_ref()))
}

/// What a write to standard output came to.
pub fn printed(written: io::Result<()>) -> Result<(), Failure> {
    conclude("<stdout>".as_ref(), written)
}

/// A reader that has seen enough and left is no failure.
fn conclude(path: &Path, written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::io("write", path, &error)),
        _ => Ok(()),
    }
}

/// Results quote the source, so a terminal gets stand-ins for what would steer it. Anything else gets the bytes.
fn stream(mut out: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    if out.is_terminal() {
        out.write_all(printable_lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
    } else {
        out.write_all(bytes)?;
    }
    out.flush()
}

/// Writes what can be built again, where `-` is standard output. If one of the files is among `inputs` or cannot be
/// written, none is replaced.
pub fn write(files: &[(&Path, &[u8])], inputs: &[&Path]) -> Result<(), Failure> {
    put(files, inputs, swap_in)
}

/// Writes a file that the user keeps, such as a source. A power cut leaves the old text or the new.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    put(&[(path, bytes)], &[], |draft, target| {
        draft.as_file().sync_all()?;
        rename(draft, target)
    })
}

/// Moves a finished draft to its place.
type Commit = fn(NamedTempFile, &Path) -> io::Result<()>;

fn put(files: &[(&Path, &[u8])], inputs: &[&Path], commit: Commit) -> Result<(), Failure> {
    let failure = |path, error| Failure::io("write", path, &error);
    let places = files.iter().map(|&(path, _)| place(path, inputs).map_err(|error| failure(path, error)));
    let mut replacements = Vec::new();
    for (&(path, bytes), place) in files.iter().zip(places.collect::<Result<Vec<_>, _>>()?) {
        match place {
            Some(place) => replacements.push((path, bytes, place)),
            None if path == "-" => print(bytes)?,
            None => conclude(path, append(path, bytes))?,
        }
    }
    uninterrupted(|| {
        let drafts =
            replacements.iter().map(|(path, bytes, place)| place.draft(bytes).map_err(|error| failure(path, error)));
        let mut drafts = drafts.collect::<Result<Vec<_>, _>>()?.into_iter().zip(&replacements);
        drafts
            .try_for_each(|(draft, (path, _, place))| commit(draft, &place.file).map_err(|error| failure(path, error)))
    })
}

/// A file to create or replace.
struct Place {
    file: PathBuf,
    /// Those of the old file.
    permissions: Option<Permissions>,
}

/// Where `path` leads, or `None` for what is written to directly.
fn place(path: &Path, inputs: &[&Path]) -> io::Result<Option<Place>> {
    let permissions = match fs::metadata(path) {
        _ if path == "-" => return Ok(None),
        Ok(old) if !old.is_file() => return Ok(None),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => refuse_inputs(path, inputs).map(|()| Some(old.permissions()))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    Ok(follow_links(path).map(|file| Place { file, permissions }))
}

impl Place {
    fn draft(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let draft = draft(&self.file, bytes)?;
        self.permissions.clone().map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        Ok(draft)
    }
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = uninterrupted(|| Ok(draft(path, bytes)?.into_temp_path().persist_noclobber(path)?));
    conclude(path, written)
}

fn draft(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    let mut draft = tempfile::Builder::new().prefix(".clspir-").make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
}

fn refuse_inputs(path: &Path, inputs: &[&Path]) -> io::Result<()> {
    let output = Handle::from_path(path)?;
    // Opening a named pipe again would wait for another writer.
    let open = |input: &Path| {
        if input == STDIN { Some(Handle::stdin()) } else { input.is_file().then(|| Handle::from_path(input)) }
    };
    match inputs.iter().find(|input| open(input).and_then(Result::ok).is_some_and(|input| input == output)) {
        Some(input) => Err(io::Error::other(format!("it is the input `{}`", input.display()))),
        None => Ok(()),
    }
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stream(File::options().append(true).open(path)?, bytes)
}

fn rename(draft: NamedTempFile, target: &Path) -> io::Result<()> {
    Ok(draft.into_temp_path().persist(target)?)
}

/// Renaming over a file makes ext4 write the new one out first, which takes longer than building a small kernel.
/// Exchanging the two does not, and dropping the draft then removes the old file.
fn swap_in(draft: NamedTempFile, target: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, draft.path(), CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    rename(draft, target)
}

/// The file that `path` leads to, which need not exist. `None` if it names an open descriptor, as `/dev/stdout` does.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut target = path.to_owned();
    while !target.starts_with("/proc") && !target.starts_with("/dev/fd") {
        let Ok(next) = fs::read_link(&target) else { return Some(target) };
        target.pop();
        target.push(next);
    }
    None
}
