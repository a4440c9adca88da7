//! Suggestions for misspelt words.

/// The candidate most like `word`, if it is close enough to be what was meant. The first of equals wins.
pub fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let most = (word.len() / 3).min(4);
    let distance = |candidate: &str| match candidate {
        _ if candidate == word || candidate.len().abs_diff(word.len()) > most => None,
        _ if candidate.eq_ignore_ascii_case(word) => Some(0),
        _ => Some(strsim::osa_distance(word, candidate)).filter(|&distance| distance <= most),
    };
    let close = candidates.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}
