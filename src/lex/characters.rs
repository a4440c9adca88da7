//! Logical characters: the source after trigraphs are replaced and lines are spliced (C99 5.1.1.2, phases 1 and 2).

pub fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c')
}

/// The character that the trigraph at `at` stands for (C99 5.2.1.1).
pub fn trigraph(text: &[u8], at: usize) -> Option<u8> {
    let [b'?', b'?', third] = *text.get(at..at + 3)? else { return None };
    b"=/'()!<>-".iter().position(|&known| known == third).map(|index| b"#\\^[]|{}~"[index])
}

/// The byte or trigraph at `at`, and its end.
fn physical(text: &[u8], at: usize) -> Option<(u8, usize)> {
    trigraph(text, at).map(|byte| (byte, at + 3)).or_else(|| Some((*text.get(at)?, at + 1)))
}

/// The end of the line splice that starts at `at`. White space may follow its backslash.
pub fn splice_end(text: &[u8], at: usize) -> Option<usize> {
    let (b'\\', after) = physical(text, at)? else { return None };
    let newline = after + text[after..].iter().take_while(|&&byte| is_blank(byte)).count();
    match text[newline..] {
        [b'\r', b'\n', ..] => Some(newline + 2),
        [b'\r' | b'\n', ..] => Some(newline + 1),
        _ => None,
    }
}

/// The start of the line splice that ends at `end`.
pub fn splice_start(text: &[u8], end: usize) -> Option<usize> {
    let ([line @ .., b'\r', b'\n'] | [line @ .., b'\n' | b'\r']) = &text[..end] else { return None };
    match &line[..line.iter().rposition(|&byte| !is_blank(byte))? + 1] {
        [before @ .., b'\\'] | [before @ .., b'?', b'?', b'/'] => Some(before.len()),
        _ => None,
    }
}

/// The next logical byte from `at` on, and its end.
pub fn byte(text: &[u8], mut at: usize) -> Option<(u8, usize)> {
    while let Some(end) = splice_end(text, at) {
        at = end;
    }
    physical(text, at)
}

/// The end of the next logical byte, if it is `wanted`.
pub fn expect(text: &[u8], at: usize, wanted: u8) -> Option<usize> {
    byte(text, at).filter(|&(byte, _)| byte == wanted).map(|(_, end)| end)
}

/// The next logical character, decoded from UTF-8 or from a universal character name, and its end.
/// A byte that is not UTF-8 reads as U+FFFD.
pub fn character(text: &[u8], at: usize) -> Option<(char, usize)> {
    let (first, end) = byte(text, at)?;
    let decoded = match first {
        b'\\' => universal(text, end),
        0x80.. => {
            let bytes = &text[end - 1..text.len().min(end + 3)];
            let valid = bytes.utf8_chunks().next()?.valid().chars().next();
            Some(valid.map_or((char::REPLACEMENT_CHARACTER, end), |valid| (valid, end - 1 + valid.len_utf8())))
        }
        _ => None,
    };
    decoded.or(Some((first.into(), end)))
}

/// A universal character name (C99 6.4.3), and its end.
fn universal(text: &[u8], after_backslash: usize) -> Option<(char, usize)> {
    let (letter @ (b'u' | b'U'), mut at) = byte(text, after_backslash)? else { return None };
    let mut code = 0;
    for _ in 0..if letter == b'u' { 4 } else { 8 } {
        let digit;
        (digit, at) = byte(text, at)?;
        code = code << 4 | char::from(digit).to_digit(16)?;
    }
    Some((char::from_u32(code).filter(|&character| character >= '\u{a0}')?, at))
}

/// The offset of the line break that ends the logical line, or the length of the text.
pub fn line_end(text: &[u8], mut at: usize) -> usize {
    while let Some(found) = memchr::memchr2(b'\n', b'\r', &text[at..]) {
        match splice_start(text, at + found + 1).and_then(|start| splice_end(text, start)) {
            Some(end) => at = end,
            None => return at + found,
        }
    }
    text.len()
}

/// In the `//` comment from `body` to the end of `text`, the first line splice that joins a line of code to it.
/// Blank lines and further `//` comments are not code.
pub fn splice_before_code(text: &[u8], body: usize) -> Option<usize> {
    memchr::memchr2_iter(b'\n', b'\r', &text[body..]).find_map(|found| {
        let next_line = text[body + found + 1..].split(|&byte| is_newline(byte)).next()?;
        let is_code = !matches!(next_line.trim_ascii(), [] | [b'\\'] | [b'/', b'/', ..]);
        splice_start(text, body + found + 1).filter(|_| is_code)
    })
}

/// The end of the block comment whose text starts at `body` (C99 6.4.9). Calls `nested` for each `/*` inside it.
pub fn comment_end(text: &[u8], body: usize, mut nested: impl FnMut(usize)) -> Option<usize> {
    for slash in memchr::memchr_iter(b'/', &text[body..]).map(|found| body + found) {
        let mut before = slash;
        while let Some(start) = splice_start(text, before) {
            before = start;
        }
        if before > body && text[before - 1] == b'*' {
            return Some(slash + 1);
        }
        if matches!(text[slash + 1..], [b'*', next, ..] if next != b'/') {
            nested(slash);
        }
    }
    None
}

/// Reads the rest of a quoted literal, passing each byte to `keep`. If the line ends first, the error is that offset.
pub fn quoted_end(text: &[u8], mut at: usize, quote: u8, mut keep: impl FnMut(u8)) -> Result<usize, usize> {
    let mut is_escaped = false;
    loop {
        let next;
        (next, at) = byte(text, at).filter(|&(next, _)| !is_newline(next)).ok_or(at)?;
        keep(next);
        if next == quote && !is_escaped {
            return Ok(at);
        }
        is_escaped = next == b'\\' && !is_escaped;
    }
}
