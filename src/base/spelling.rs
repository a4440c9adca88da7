//! Suggestions for misspelled words.

/// The candidate with the least edit distance from `word`, if that is small enough for a typo. Ties go to the first.
pub fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let max_distance = (word.len() / 3).min(4);
    let distance = |candidate: &str| match candidate {
        _ if candidate == word || candidate.len().abs_diff(word.len()) > max_distance => None,
        _ if candidate.eq_ignore_ascii_case(word) => Some(0),
        _ => Some(strsim::osa_distance(word, candidate)).filter(|&distance| distance <= max_distance),
    };
    let close = candidates.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}
