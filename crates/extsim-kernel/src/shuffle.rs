use crate::{Decision, Question, Random, Strategy};

/// Few ranks make ties common. The older task wins a tie, so no lane waits for long behind a busy one.
const HIGHEST_RANK: u64 = 7;

/// Lets a seed choose among the lanes that are ready, without adding time.
pub struct Shuffle(Random);

impl Shuffle {
    pub fn new(seed: u64) -> Shuffle {
        Shuffle(Random::new(seed, "schedule"))
    }
}

impl Strategy for Shuffle {
    fn answer(&mut self, question: &Question) -> u64 {
        match question.decision {
            Decision::Rank => self.0.up_to(HIGHEST_RANK),
            _ => 0,
        }
    }
}
