//! What can be told from an expression without running it: its size in RE2, and the tokens that it needs.

use crate::rules::url_filter::whole_tokens;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// How many of RE2's instructions fit in 2 KB, beside those that every program has.
const MAX_INSTRUCTIONS: usize = 112;
/// The loop that tries each starting point, which an anchored program does without.
const SEARCH_LOOP: usize = 2;

#[derive(Clone, PartialEq)]
enum Step<'a> {
    /// One of these ranges of bytes.
    Byte(Vec<(u8, u8)>),
    Other(&'a Hir),
}

impl Step<'_> {
    fn literal(&self) -> Option<u8> {
        let Step::Byte(ranges) = self else { return None };
        if let [(first, last)] = folded(ranges)[..] { (first == last).then_some(first) } else { None }
    }

    fn is(&self, look: Look) -> bool {
        matches!(self, Step::Other(tree) if *tree.kind() == HirKind::Look(look))
    }
}

fn steps(tree: &Hir) -> Vec<Step<'_>> {
    match tree.kind() {
        HirKind::Concat(parts) => parts.iter().flat_map(steps).collect(),
        HirKind::Literal(text) => text.0.iter().map(|byte| Step::Byte(vec![(*byte, *byte)])).collect(),
        HirKind::Class(Class::Bytes(class)) => {
            vec![Step::Byte(class.iter().map(|it| (it.start(), it.end())).collect())]
        }
        HirKind::Class(Class::Unicode(class)) => {
            let latin1 = |it: &regex_syntax::hir::ClassUnicodeRange| {
                Some((u8::try_from(it.start()).ok()?, u8::try_from(it.end()).unwrap_or(u8::MAX)))
            };
            vec![Step::Byte(class.iter().filter_map(latin1).collect())]
        }
        HirKind::Empty => Vec::new(),
        _ => vec![Step::Other(tree)],
    }
}

/// A class that treats both cases alike needs no instructions for its capitals.
fn folded(ranges: &[(u8, u8)]) -> Vec<(u8, u8)> {
    let has = |byte: u8| ranges.iter().any(|(first, last)| (*first..=*last).contains(&byte));
    let is_capitals = |(first, last): &(u8, u8)| first.is_ascii_uppercase() && last.is_ascii_uppercase();
    let folds = ranges.iter().any(is_capitals) && (b'a'..=b'z').all(|it| has(it) == has(it.to_ascii_uppercase()));
    ranges.iter().filter(|range| !folds || !is_capitals(range)).copied().collect()
}

pub(super) fn tokens(tree: &Hir) -> Vec<String> {
    let sign = |step: &Step| match step.literal() {
        Some(byte) => char::from(byte),
        None if step.is(Look::Start) || step.is(Look::End) => '|',
        None => '*',
    };
    whole_tokens(&format!("*{}*", steps(tree).iter().map(sign).collect::<String>()))
}

pub(super) fn fits_memory(tree: &Hir) -> bool {
    let steps = steps(tree);
    if !steps.first().is_some_and(|first| first.is(Look::Start)) {
        return size(&steps) <= MAX_INSTRUCTIONS;
    }
    // The text right after `^` is compared without a program.
    match steps[1..].iter().take_while(|step| step.literal().is_some()).count() {
        0 => size(&steps) <= MAX_INSTRUCTIONS + SEARCH_LOOP,
        length => size(&steps[1 + length..]) <= MAX_INSTRUCTIONS,
    }
}

fn size(steps: &[Step]) -> usize {
    steps.iter().map(size_of_step).fold(0, usize::saturating_add).max(1)
}

fn size_of_step(step: &Step) -> usize {
    let tree = match step {
        Step::Byte(ranges) => return (2 * folded(ranges).len()).saturating_sub(1),
        Step::Other(tree) => tree,
    };
    match tree.kind() {
        HirKind::Capture(group) => size(&steps(&group.sub)).saturating_add(2),
        HirKind::Repetition(repetition) => {
            let (least, most) = (repetition.min as usize, repetition.max.map(|most| most as usize));
            let (copies, branches) = most.map_or((least.max(1), 1), |most| (most, most - least));
            size(&steps(&repetition.sub)).saturating_mul(copies).saturating_add(branches)
        }
        HirKind::Alternation(choices) => {
            let choices: Vec<_> = choices.iter().map(steps).collect();
            size_of_choices(&choices.iter().map(Vec::as_slice).collect::<Vec<_>>())
        }
        _ => 1,
    }
}

/// Neighbours share a common start, and neighbours of one byte each become a class.
fn size_of_choices(choices: &[&[Step]]) -> usize {
    let start_alike = |a: &&[Step], b: &&[Step]| matches!(a.first(), Some(Step::Byte(_))) && a.first() == b.first();
    let is_one_byte = |run: &&[&[Step]]| matches!(run, [[Step::Byte(_)]]);
    let runs: Vec<_> = choices.chunk_by(start_alike).collect();
    let sizes = runs.chunk_by(|a, b| is_one_byte(a) && is_one_byte(b)).map(|runs| match runs {
        [[only]] => size(only),
        [run] => {
            let is_shared = |at: &usize| run.iter().all(|it| it.get(*at).is_some() && it.get(*at) == run[0].get(*at));
            let shared = (0..).take_while(is_shared).count();
            let rests: Vec<_> = run.iter().map(|choice| &choice[shared..]).collect();
            size(&run[0][..shared]).saturating_add(size_of_choices(&rests))
        }
        _ => size_of_step(&union(runs.iter().map(|run| &run[0][0]))),
    });
    sizes.reduce(|sum, next| sum.saturating_add(next).saturating_add(1)).unwrap_or(0)
}

fn union<'a>(steps: impl Iterator<Item = &'a Step<'a>>) -> Step<'static> {
    let ranges = steps.flat_map(|step| if let Step::Byte(ranges) = step { ranges.as_slice() } else { &[] });
    let ranges = ranges.map(|(first, last)| regex_syntax::hir::ClassBytesRange::new(*first, *last));
    Step::Byte(regex_syntax::hir::ClassBytes::new(ranges).iter().map(|it| (it.start(), it.end())).collect())
}
