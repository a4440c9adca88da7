//! Small changes to source text. The fuzz targets use them too.

/// Options that between them take each path through the compiler.
pub const OPTIONS: [&str; 11] = [
    "-Wall",
    "-cl-std=CL2.0 --dialect=clang",
    "-cl-std=CL3.0 --target=spir -Weverything",
    "-cl-std=CL3.0 --target=spirv64",
    "-cl-std=CL2.0 --target=spirv32 -g",
    "-cl-std=CL3.0 -cl-ext=-all -cl-fast-relaxed-math",
    "--device=minimal-3.0",
    "-cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu=gfx1030 --runtime=hip",
    "--target=nvptx64-nvidia-nvcl -mcpu=sm_90",
    "--target=r600 -mcpu=cypress",
    "--dialect=clang -Wno-int-conversion -Wno-return-mismatch -cl-kernel-arg-info",
];

/// Puts one word, operator, bracketed group or line of `text` in the place of another, which keeps far more programs
/// valid than changing bytes does.
pub fn mutate(text: &[u8], random: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let pieces = match random.u8(..6) {
        0..3 => runs(text, |byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)),
        3 => runs(text, |byte| b"+-*/%&|^<>=!".contains(&byte)),
        4 => runs(text, |byte| byte != b'\n'),
        _ => groups(text),
    };
    let (from, to) = (random.choice(&pieces)?, random.choice(&pieces)?);
    Some([&text[..to.start], &text[from.clone()], &text[to.end..]].concat())
}

type Piece = std::ops::Range<usize>;

fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Piece> {
    let mut start = 0;
    let place = |run: &[u8]| {
        start += run.len() + 1;
        start - 1 - run.len()..start - 1
    };
    text.split(|&byte| !belongs(byte)).map(place).filter(|run| !run.is_empty()).collect()
}

fn groups(text: &[u8]) -> Vec<Piece> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at + 1),
            b')' | b']' | b'}' => found.extend(open.pop().map(|start| start..at)),
            _ => {}
        }
    }
    found
}
