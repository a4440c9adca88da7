//! Byte order marks, unsupported encodings, and Unicode characters that resemble ASCII.

/// `text` after any UTF-8 byte order mark.
pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// Whether `text` looks like UTF-16 or UTF-32.
pub fn is_wide(text: &[u8]) -> bool {
    let has_bom = matches!(text, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 0, 0xfe, 0xff, ..]);
    has_bom || matches!(text, [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..])
}

/// For a character that resembles an ASCII one, or is invisible: its description, and the ASCII character.
pub fn lookalike(character: char) -> Option<(&'static str, Option<char>)> {
    Some(match character {
        '\u{201c}'..='\u{201f}' | '«' | '»' | '\u{2033}' => ("typographic quote", Some('"')),
        '\u{2018}'..='\u{201b}' | '´' | '\u{2032}' => ("typographic quote", Some('\'')),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("typographic dash", Some('-')),
        '×' | '\u{2217}' => ("multiplication sign", Some('*')),
        '\u{ff01}'..='\u{ff5e}' => ("full-width character", char::from_u32(u32::from(character) - 0xfee0)),
        '\u{a0}' | '\u{202f}' => ("no-break space", Some(' ')),
        '\u{feff}' => ("byte order mark", None),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => {
            ("invisible character", None)
        }
        _ => return None,
    })
}

/// Advice on the first [`lookalike`] in `text`, for a message that refuses the text.
pub fn lookalike_advice(text: &str) -> Option<String> {
    let (code, (name, plain)) =
        text.chars().find_map(|character| Some((u32::from(character), lookalike(character)?)))?;
    Some(match plain {
        Some(plain) => format!("write `{plain}` for the {name} (U+{code:04X})"),
        None => format!("remove the {name} (U+{code:04X})"),
    })
}
