//! Atomic output.
//!
//! A file is written under a temporary name in its folder, and then renamed. What cannot be replaced, such as a pipe or
//! a device, is written to directly.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Failure;
use super::disk::STDIN;
use super::interrupt::uninterrupted;
use crate::report::printable_lines;

/// The extensions of kernels, headers, host code and settings, which a build's output does not replace.
#[rustfmt::skip]
const SOURCE_EXTENSIONS: &[&str] = &[
    "cl", "clc", "ocl", "opencl", "clcpp", "clh", "h", "hh", "hpp", "hxx", "inc", "inl", "c", "cc", "cpp", "cxx", "cu",
    "py", "rs", "toml",
];

/// How bitcode, SPIR-V, an offload bundle and preprocessed text with line markers start.
const OUTPUT_SIGNATURES: &[&[u8]] = &[b"BC\xc0\xde", b"\x03\x02\x23\x07", b"__CLANG_OFFLOAD_BUNDLE__", b"# 1 \""];

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    printed(stream(io::stdout().lock(), bytes.as_ref()))
}

/// The result of a write to standard output.
pub fn printed(written: io::Result<()>) -> Result<(), Failure> {
    ignore_broken_pipe(written).map_err(cannot_write("<stdout>".as_ref()))
}

/// A reader that exits early, as `head` does, is no failure.
fn ignore_broken_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::io("write", path, &error)
}

/// Results quote the source, so control characters are escaped for a terminal.
fn stream(mut out: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    if out.is_terminal() {
        out.write_all(printable_lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
    } else {
        out.write_all(bytes)?;
    }
    out.flush()
}

/// Writes a build's outputs, where `-` is standard output. If one of the files is among `inputs`, is a source or cannot
/// be written, none is replaced.
pub fn write(files: &[(&Path, &[u8])], inputs: &[&Path]) -> Result<(), Failure> {
    let (mut streams, mut replacements) = (Vec::new(), Vec::new());
    for &(path, bytes) in files {
        match Destination::find(path).map_err(cannot_write(path))? {
            Some(destination) => {
                destination.protect_sources(bytes, inputs).map_err(cannot_write(path))?;
                replacements.push((destination, bytes));
            }
            None => streams.push((path, bytes)),
        }
    }
    for (path, bytes) in streams {
        if path == "-" {
            print(bytes)?;
        } else {
            let written = File::options().append(true).open(path).and_then(|file| stream(file, bytes));
            ignore_broken_pipe(written).map_err(cannot_write(path))?;
        }
    }
    uninterrupted(|| {
        let staged = replacements.iter().map(|(destination, bytes)| {
            Ok((destination, destination.stage(bytes).map_err(cannot_write(destination.name))?))
        });
        let staged = staged.collect::<Result<Vec<_>, Failure>>()?;
        staged.into_iter().try_for_each(|(to, temporary)| to.commit(temporary).map_err(cannot_write(to.name)))
    })
}

/// Replaces the text of a file that the user keeps, provided that it is still `old`, where `None` means no file. The
/// owner and permissions stay, and a power cut leaves the old text or the new.
pub fn replace(path: &Path, old: Option<&[u8]>, new: &[u8]) -> Result<(), Failure> {
    let replace = || {
        // A file may be named `-`.
        let name = Path::new(".").join(path);
        let destination = Destination::find(&name)?.ok_or_else(|| io::Error::other("it is not a regular file"))?;
        let temporary = destination.stage(new)?;
        destination.old.iter().try_for_each(|old| keep_identity(temporary.as_file(), old))?;
        temporary.as_file().sync_all()?;
        if read_if_present(&destination.file)?.as_deref() != old {
            return Err(io::Error::other("it changed after it was read; run the command again"));
        }
        destination.commit(temporary)
    };
    uninterrupted(replace).map_err(cannot_write(path))
}

/// Replaces a file with the text that `edit` gives after reading it. Other processes that update it wait their turn.
pub fn update(path: &Path, edit: impl FnOnce() -> Result<String, Failure>) -> Result<(), Failure> {
    // The file itself is replaced, so the lock is on its folder. Where a folder cannot be locked, as on Windows,
    // `replace` reports the conflict.
    let folder = follow_links(path).and_then(|file| File::open(Path::new(".").join(file.parent()?)).ok());
    _ = folder.as_ref().map(File::lock);
    let old = read_if_present(path).map_err(|error| Failure::io("read", path, &error))?;
    let new = edit()?.into_bytes();
    if old.as_ref() == Some(&new) { Ok(()) } else { replace(path, old.as_deref(), &new) }
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let destination = Destination { name: path, file: path.into(), old: None };
    let create = || Ok(destination.stage(bytes)?.into_temp_path().persist_noclobber(path)?);
    uninterrupted(create).map_err(cannot_write(path))
}

fn read_if_present(path: &Path) -> io::Result<Option<Vec<u8>>> {
    fs::read(path).map(Some).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

/// A regular file to create or replace.
struct Destination<'a> {
    name: &'a Path,
    /// With symbolic links followed.
    file: PathBuf,
    old: Option<Metadata>,
}

impl<'a> Destination<'a> {
    /// `None` for what is written to directly.
    fn find(name: &'a Path) -> io::Result<Option<Self>> {
        let old = match fs::metadata(name) {
            _ if name == "-" => return Ok(None),
            Ok(old) if !old.is_file() => return Ok(None),
            Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Ok(follow_links(name).map(|file| Self { name, file, old }))
    }

    /// Refuses to replace one of `inputs`, or a file with a source's name that is not an earlier output.
    fn protect_sources(&self, new: &[u8], inputs: &[&Path]) -> io::Result<()> {
        if self.old.is_none() {
            return Ok(());
        }
        let output = Handle::from_path(&self.file)?;
        // Opening a named pipe again would wait for another writer.
        let open = |input: &Path| {
            if input == STDIN { Some(Handle::stdin()) } else { input.is_file().then(|| Handle::from_path(input)) }
        };
        if let Some(input) = inputs.iter().find(|input| open(input).and_then(Result::ok).as_ref() == Some(&output)) {
            return Err(io::Error::other(format!("it is the input `{}`", input.display())));
        }
        let mut extensions = [self.name, &self.file].into_iter().filter_map(Path::extension);
        if extensions.any(|extension| SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))) {
            let old = fs::read(&self.file)?;
            if !old.is_empty() && old != new && !OUTPUT_SIGNATURES.iter().any(|start| old.starts_with(start)) {
                return Err(io::Error::other("it is a source file; choose another name, or delete it first"));
            }
        }
        Ok(())
    }

    /// Writes the temporary file.
    fn stage(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let folder = self.file.parent().unwrap_or(&self.file);
        let mut temporary =
            tempfile::Builder::new().prefix(".clspir-").make_in(folder, |path| File::create_new(path))?;
        self.old.iter().try_for_each(|old| temporary.as_file().set_permissions(old.permissions()))?;
        temporary.as_file_mut().write_all(bytes)?;
        Ok(temporary)
    }

    fn commit(&self, temporary: NamedTempFile) -> io::Result<()> {
        Ok(temporary.into_temp_path().persist(&self.file)?)
    }
}

/// Gives `new` the owner of the file that it replaces. A rename cannot keep that file's other names.
#[cfg(unix)]
fn keep_identity(new: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    if old.nlink() > 1 {
        return Err(io::Error::other("it has other hard links, which would keep the old text"));
    }
    let current = new.metadata()?;
    if (current.uid(), current.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(new, Some(old.uid()), Some(old.gid())).map_err(|_| io::Error::other("its owner or group would change"))
}

#[cfg(not(unix))]
fn keep_identity(_new: &File, _old: &Metadata) -> io::Result<()> {
    Ok(())
}

/// The file that `path` leads to, which need not exist. `None` if it names an open descriptor, as `/dev/stdout` does,
/// or if the links form a loop.
fn follow_links(path: &Path) -> Option<PathBuf> {
    /// Linux's own limit.
    const MAX_LINKS: usize = 40;
    let mut target = path.to_owned();
    for _ in 0..=MAX_LINKS {
        if target.starts_with("/proc") || target.starts_with("/dev/fd") {
            break;
        }
        let Ok(next) = fs::read_link(&target) else { return Some(target) };
        target.pop();
        target.push(next);
    }
    None
}
