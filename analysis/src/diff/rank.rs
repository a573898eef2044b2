//! Ranks suspects by what putting them back does.

use super::{plane::Gap, suspects::Suspect};

const MOST_CAUSES: usize = 5;
/// Each trial replays the capture up to the draw.
const MOST_TRIALS: usize = 24;

/// The suspects that matter, the likeliest first, each with the gap that is left when it alone is put back.
///
/// `suspects` are in the order of their likelihood beforehand. `trial` puts some back, and measures the gap.
pub fn rank(
    suspects: Vec<Suspect>,
    whole: Gap,
    mut trial: impl FnMut(&[&Suspect]) -> Option<Gap>,
) -> Vec<(Suspect, Option<Gap>)> {
    let mut gaps = vec![None; suspects.len()];
    let closes = |gap: Option<Gap>| gap.is_some_and(|gap| gap.texels == 0);
    // A broad suspect, such as all that the target held, says less than any other that explains as much.
    for broad in [false, true] {
        let tried = suspects.iter().enumerate().filter(|(_, it)| it.is_broad == broad && it.remedy.is_some());
        for (index, suspect) in tried.take(MOST_TRIALS) {
            if !broad || !gaps.iter().copied().any(closes) {
                gaps[index] = trial(&[suspect]);
            }
        }
    }
    let such = |test: &dyn Fn(Option<Gap>) -> bool| (0..gaps.len()).filter(|&it| test(gaps[it])).collect::<Vec<_>>();
    let mut chosen = such(&closes);
    if chosen.is_empty() {
        chosen = such(&|gap| gap.is_some_and(|gap| gap != whole));
        chosen.sort_by(|&a, &b| {
            let key = |index: usize| (suspects[index].is_broad, gaps[index].map_or(0.0, |gap| gap.error));
            key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
        });
        let idle = such(&|gap| gap == Some(whole));
        let mut together = |indices: &[usize]| trial(&indices.iter().map(|&it| &suspects[it]).collect::<Vec<_>>());
        let is_explained = complete(&mut chosen, &idle, &mut together);
        if !is_explained {
            chosen.extend(such(&|gap| gap.is_none()));
        }
        if chosen.is_empty() {
            chosen = idle;
        }
    }
    let mut suspects: Vec<_> = suspects.into_iter().map(Some).collect();
    let mut causes = Vec::<(Suspect, _)>::new();
    for (suspect, gap) in chosen.into_iter().filter_map(|index| Some((suspects[index].take()?, gaps[index]))) {
        if !causes.iter().any(|(known, _)| known.cause.name == suspect.cause.name) {
            causes.push((suspect, gap));
        }
    }
    causes.truncate(MOST_CAUSES);
    causes
}

/// Looks for a set that closes the gap: one change can hide another, which then does nothing alone. Leaves in `chosen`
/// those that the set cannot do without, and returns whether there is one.
fn complete(chosen: &mut Vec<usize>, idle: &[usize], trial: &mut impl FnMut(&[usize]) -> Option<Gap>) -> bool {
    let mut closes = |set: &[usize]| set.len() > 1 && trial(set).is_some_and(|gap| gap.texels == 0);
    let all = [&chosen[..], idle].concat();
    let mut set = if closes(chosen) {
        chosen.clone()
    } else if !idle.is_empty() && closes(&all) {
        all
    } else {
        return false;
    };
    for index in (0..set.len()).rev().take(MOST_TRIALS / 2) {
        let rest = [&set[..index], &set[index + 1..]].concat();
        if closes(&rest) {
            set = rest;
        }
    }
    *chosen = set;
    true
}
