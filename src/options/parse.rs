//! From words to a [`Request`], by the table of options.

use std::mem::take;
use std::str::FromStr;

use super::table::Action;
use super::{OptionError, OptionSpec, Request, Syntax};

/// Where the value is of an option that a word spells.
enum ValueSource<'a> {
    InWord(&'a str),
    NextWord,
}

impl OptionSpec {
    /// `None` if `word` is not this option.
    fn match_word<'a>(&self, word: &'a str) -> Option<ValueSource<'a>> {
        self.spellings.iter().find_map(|spelling| {
            let rest = word.strip_prefix(spelling)?;
            match self.syntax {
                Syntax::Prefix => Some(ValueSource::InWord(word)),
                Syntax::Switch => rest.is_empty().then_some(ValueSource::InWord("")),
                _ if rest.is_empty() => Some(ValueSource::NextWord),
                _ if rest.starts_with('=') && spelling.len() > "-D".len() => Some(ValueSource::InWord(&rest[1..])),
                Syntax::JoinedOrSeparate if !spelling.starts_with("--") => Some(ValueSource::InWord(rest.trim_start())),
                _ => None,
            }
        })
    }
}

impl Request {
    /// Reads a list that holds nothing but compiler options.
    pub fn parse(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, OptionError> {
        let mut request = Self::default();
        request.extend(words)?;
        Ok(request)
    }

    /// Reads the options that a host gives to its driver, and tells whether all are understood. The host does not choose
    /// which warnings are shown.
    pub fn from_host(words: &[String]) -> (Self, bool) {
        let (mut request, mut words, mut is_understood) = (Self::default(), words.iter(), true);
        while let Some(word) = words.next() {
            if word != "-w" && !word.starts_with("-W") {
                is_understood &= request.take(word, &mut words) == Ok(true);
            }
        }
        (request, is_understood)
    }

    /// Adds a list that holds nothing but compiler options.
    pub fn extend(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), OptionError> {
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if !self.take(word.as_ref(), &mut words)? {
                return Err(OptionError::unknown(word.as_ref(), []));
            }
        }
        Ok(())
    }

    /// Applies `word` if it is a compiler option, with its value from `rest` if need be, and tells whether it was.
    pub fn take(&mut self, word: &str, rest: &mut impl Iterator<Item = impl AsRef<str>>) -> Result<bool, OptionError> {
        let Some(found) = OptionSpec::all().find_map(|option| Some((option.action, option.match_word(word)?))) else {
            return Ok(false);
        };
        match found {
            (Action::Flag(flag), _) => self.flags.insert(flag),
            (Action::Switch(set), _) => set(self),
            (Action::Value(set), ValueSource::InWord(value)) => set(self, value)?,
            (Action::Value(set), ValueSource::NextWord) => {
                let value = rest.next().ok_or_else(|| OptionError::new(format!("`{word}` needs a value")))?;
                set(self, value.as_ref())?;
            }
        }
        Ok(true)
    }
}

impl FromStr for Request {
    type Err = OptionError;

    fn from_str(line: &str) -> Result<Self, OptionError> {
        Self::parse(split_words(line)?)
    }
}

/// Splits the option string of `clBuildProgram` at white space outside double quotes.
///
/// The API specification defines no escapes. As in Intel's runtime, a backslash escapes a double quote, white space or
/// another backslash, and otherwise stands for itself, so that `C:\kernels` needs none.
pub fn split_words(line: &str) -> Result<Vec<String>, OptionError> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_ascii_whitespace() && !is_quoted {
            words.extend(take(&mut word));
            continue;
        }
        let word = word.get_or_insert_default();
        let is_special = |next: &char| matches!(next, '"' | '\\') || next.is_ascii_whitespace();
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' => word.push(characters.next_if(is_special).unwrap_or('\\')),
            _ => word.push(character),
        }
    }
    if is_quoted {
        let error = OptionError::new("unterminated `\"` in the options");
        return Err(error.with_help("`\\\"` is a literal quote, so write a backslash before a closing quote as `\\\\`"));
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_backslashes() {
        for (line, words) in [
            (r#" -I "a b"  "" x"#, &["-I", "a b", "", "x"][..]),
            (r#"-DS=\"a\n\""#, &[r#"-DS="a\n""#]),
            (r#"-DS="\"a b\"" -Ia\ b"#, &[r#"-DS="a b""#, "-Ia b"]),
            (r#"-IC:\a\b "-IC:\a\\" -Ic\"#, &[r"-IC:\a\b", r"-IC:\a\", r"-Ic\"]),
        ] {
            assert_eq!(split_words(line).unwrap(), words, "{line}");
        }
    }

    #[test]
    fn no_row_hides_a_later_one() {
        for option in OptionSpec::all() {
            for spelling in option.spellings {
                let first = OptionSpec::all().find(|other| other.match_word(spelling).is_some()).unwrap();
                assert_eq!(first.spellings, option.spellings);
            }
        }
    }
}
