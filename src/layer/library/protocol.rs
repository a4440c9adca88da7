//! What the layer and the command agree on.
//!
//! The layer writes one log for each program object, in the folder that [`FOLDER_VARIABLE`] names. A log is a sequence
//! of events, each appended by one write. An event is a list whose first item is its kind, and a list is its items, each
//! after its length in 8 bytes. Numbers have the machine's byte order.

/// The environment variable that names the folder.
pub const FOLDER_VARIABLE: &str = "CLSPIR_LAYER_FOLDER";
/// An empty file that shows that a process loaded the layer.
pub const LOADED: &str = "loaded";
/// The extension of a log.
pub const LOG_EXTENSION: &str = "log";

/// The program was created from source. Each item is one of its strings.
pub const SOURCE: &[u8] = b"source";
/// The program was created from a binary or an intermediate language.
pub const BINARY: &[u8] = b"binary";
/// The program was linked. Each item names the log of an input.
pub const LINK: &[u8] = b"link";
/// `clBuildProgram` or `clCompileProgram` returned. The items are the status, the options, the current folder, the
/// list of embedded headers as names and logs in turn, and then each device as a list of queries and answers in turn.
pub const BUILD: &[u8] = b"build";
/// A kernel was enqueued. The items are its name, the global size, the local size or nothing, and then each argument.
pub const LAUNCH: &[u8] = b"launch";

/// The first byte of an argument whose bytes follow.
pub const BY_VALUE: u8 = b'v';
/// The first byte of an argument that has a size and no value, as a `local` buffer does.
pub const SIZE_ONLY: u8 = b's';

/// For `clspir run`: a file with the list of the words that start the compiler. That reads a request from its standard
/// input: the kind, the source, the options, the list of embedded headers as names and texts in turn, and each device.
/// It writes a list with the build log and, unless there are errors, the format, the load options, the list of
/// each [`question`] about a kernel and its answer in turn, and each binary.
pub const COMPILER: &str = "compiler";
/// The kind of a request from `clCompileProgram`.
pub const COMPILE_ONLY: &[u8] = b"compile";
/// The format for `clCreateProgramWithIL`. The other is [`BINARY`].
pub const INTERMEDIATE: &[u8] = b"intermediate";
/// The events of `clspir run`: the driver took clspir's binary, clspir found errors, or the driver refused the binary.
pub const BUILT: &[u8] = b"built";
pub const REJECTED: &[u8] = b"rejected";
pub const REFUSED: &[u8] = b"refused";

pub const KERNEL_ATTRIBUTES: u32 = 0x1195;

/// A query about the kernel with this name, or about one of its arguments.
pub fn question(kernel: &[u8], query: u32, argument: Option<u32>) -> Vec<u8> {
    let numbers: Vec<_> = [query].into_iter().chain(argument).flat_map(u32::to_ne_bytes).collect();
    encode([kernel, &numbers])
}

pub fn encode(items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for item in items {
        bytes.extend((item.as_ref().len() as u64).to_ne_bytes());
        bytes.extend_from_slice(item.as_ref());
    }
    bytes
}

/// The items of a list. One that a killed process left unfinished is ignored.
pub fn decode(mut bytes: &[u8]) -> Vec<&[u8]> {
    let next = || {
        let (length, rest) = bytes.split_first_chunk()?;
        let item;
        (item, bytes) = rest.split_at_checked(u64::from_ne_bytes(*length).try_into().ok()?)?;
        Some(item)
    };
    std::iter::from_fn(next).collect()
}
