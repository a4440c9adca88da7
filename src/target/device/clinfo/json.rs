//! Reads the output of `clinfo --json`.
//!
//! That is not always JSON: it has stray commas when one device is selected, hexadecimal handles, and repeated keys.
//! So this reads tokens, and ignores commas and colons.

use logos::{Lexer, Logos};
use strum::VariantArray;

use super::property::{Properties, Property};

#[derive(Clone, Copy, Logos)]
#[logos(skip r"[ \t\r\n,:]+")]
enum Token {
    #[regex(r"[\[{]")]
    Open,
    #[regex(r"[\]}]")]
    Close,
    #[regex(r#""([^"\\]|\\.)*""#)]
    String,
    #[regex(r#"[^ \t\r\n,:\[\]{}"]+"#)]
    Bare,
}

/// `text` from the start of its JSON, if it has any. A pasted report may have a remark or a Markdown fence before that.
pub fn start(text: &str) -> Option<&str> {
    let (before, _) = text.split_once('{')?;
    let is_json = before.trim().is_empty() || text.contains(r#""CL_DEVICE_"#);
    is_json.then(|| &text[before.len()..])
}

/// The objects in `devices[].online`. `None` if the text ends inside one.
pub fn devices(text: &str) -> Option<Vec<Properties>> {
    let (mut tokens, mut devices, mut device) = (Token::lexer(text), Vec::new(), Properties::default());
    while let Some(token) = tokens.next() {
        match token.ok()? {
            Token::Close if !device.is_empty() => devices.push(std::mem::take(&mut device)),
            Token::String if !matches!(tokens.slice(), r#""devices""# | r#""online""#) => {
                let (key, value) = (unquoted(tokens.slice()), flattened_value(&mut tokens)?);
                if let Some(&property) = Property::VARIANTS.iter().find(|property| property.labels()[0] == key) {
                    device.add(property, value.trim());
                }
            }
            _ => {}
        }
    }
    device.is_empty().then_some(devices)
}

/// Reads one value, and gives the keys and scalars in it, separated by spaces.
fn flattened_value(tokens: &mut Lexer<Token>) -> Option<String> {
    let (mut words, mut depth) = (Vec::new(), 0_usize);
    loop {
        match tokens.next()?.ok()? {
            Token::Open => depth += 1,
            Token::Close => depth = depth.checked_sub(1)?,
            Token::String | Token::Bare => words.push(unquoted(tokens.slice())),
        }
        if depth == 0 {
            return Some(words.join(" "));
        }
    }
}

fn unquoted(token: &str) -> String {
    serde_json::from_str(token).unwrap_or_else(|_| token.trim_matches('"').to_owned())
}
