//! Guessing what a misspelt name was meant to be.

/// Longer names are no slips of the finger, and comparing them would take long.
const LONGEST: usize = 64;

/// The closest of `known`, if at most a third of the letters of `name` are wrong.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = name.chars().count();
    let comparable = known
        .into_iter()
        .filter(|it| length.max(it.len()) <= LONGEST);
    let slips = comparable.map(|it| (strsim::osa_distance(name, it), it));
    slips.min().filter(|it| it.0 * 3 <= length).map(|it| it.1)
}
