//! Suggestions for misspelled words.

/// The candidate with the least edit distance from `word`, if that is small enough for a typo. Ties go to the first.
pub fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let max_distance = (word.len() / 3).min(4);
    let own = character_set(word);
    let distance = |candidate: &str| match candidate {
        _ if candidate == word || candidate.len().abs_diff(word.len()) > max_distance => None,
        _ if candidate.eq_ignore_ascii_case(word) => Some(0),
        _ if fewest_edits(own, character_set(candidate)) > max_distance => None,
        _ => Some(strsim::osa_distance(word, candidate)).filter(|&distance| distance <= max_distance),
    };
    let close = candidates.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// A bit for each character of `word`. Those beyond ASCII share bits.
fn character_set(word: &str) -> u128 {
    word.chars().fold(0, |set, character| set | 1 << (u32::from(character) % u128::BITS))
}

/// A quick lower bound on the distance: one edit adds at most one character to the set, and removes at most one.
fn fewest_edits(a: u128, b: u128) -> usize {
    (a & !b).count_ones().max((b & !a).count_ones()) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_never_above_the_distance() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word =
            || String::from_iter((0..random.usize(..7)).filter_map(|_| random.choice(['a', 'b', 'c', '_', 'i', 'é'])));
        for _ in 0..2000 {
            let (a, b) = (word(), word());
            assert!(fewest_edits(character_set(&a), character_set(&b)) <= strsim::osa_distance(&a, &b), "{a} {b}");
        }
    }
}
