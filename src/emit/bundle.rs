//! clang's offload bundle: a magic string, a count, the offset, size and id of each entry, and then their contents.
//! Numbers have 64 bits and are little-endian.

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// Bitcode and SPIR-V are read by words, so each entry starts at a multiple of this.
const ALIGNMENT: usize = 8;

/// Each entry is an id and its contents.
pub fn write(entries: &[(String, &[u8])]) -> Vec<u8> {
    let number = |value: usize| (value as u64).to_le_bytes();
    let header_size = MAGIC.len() + 8 + entries.iter().map(|(id, _)| 3 * 8 + id.len()).sum::<usize>();
    let (mut header, mut bundle) = ([MAGIC, &number(entries.len())].concat(), vec![0; header_size]);
    for (id, contents) in entries {
        bundle.resize(bundle.len().next_multiple_of(ALIGNMENT), 0);
        header.extend([bundle.len(), contents.len(), id.len()].into_iter().flat_map(number).chain(id.bytes()));
        bundle.extend_from_slice(contents);
    }
    bundle[..header_size].copy_from_slice(&header);
    bundle
}
