//! Cuts a failing story down to the fewest steps and departures that still fail in the same way.
//!
//! The algorithm is an `async fn` that waits for the outcome of each trial, so that whoever performs the trials may
//! return to an event loop between them, as Node must.

use super::{Step, Story, Trial};
use crate::{Choices, Decision, Departure, Question, Strategy};
use extsim_kernel::Random;
use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// How many loose fits of the departures are tried for one edit of the steps.
const LOOSE_FITS: u64 = 4;
const ROUND_ANSWERS: [u64; 13] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000];

/// What [`Shrinker::resume`] comes back with.
pub enum Shrinking<S> {
    Try(Trial<S>),
    Done(Story<S>),
}

pub struct Shrinker<S> {
    work: Pin<Box<dyn Future<Output = Story<S>>>>,
    mailbox: Rc<Mailbox<S>>,
}

struct Mailbox<S> {
    trial: Cell<Option<Trial<S>>>,
    failed: Cell<Option<Story<S>>>,
}

impl<S: Step> Shrinker<S> {
    /// Starts from a story that fails, and asks for at most `budget` trials.
    pub fn new(story: Story<S>, budget: u32) -> Shrinker<S> {
        let mailbox = Rc::new(Mailbox { trial: Cell::new(None), failed: Cell::new(None) });
        Shrinker { work: Box::pin(Cutter { best: story, budget, mailbox: mailbox.clone() }.run()), mailbox }
    }

    /// Goes on to the next trial. `failed` is the story of the last one, if that failed in the same way. Do not call
    /// this after [`Shrinking::Done`].
    pub fn resume(&mut self, failed: Option<Story<S>>) -> Shrinking<S> {
        self.mailbox.failed.set(failed);
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(story) => Shrinking::Done(story),
            Poll::Pending => Shrinking::Try(self.mailbox.trial.take().expect("the work only waits for a trial")),
        }
    }

    pub fn finish(mut self, mut perform: impl FnMut(Trial<S>) -> Option<Story<S>>) -> Story<S> {
        let mut failed = None;
        loop {
            match self.resume(failed) {
                Shrinking::Try(trial) => failed = perform(trial),
                Shrinking::Done(story) => return story,
            }
        }
    }
}

struct Cutter<S> {
    best: Story<S>,
    budget: u32,
    mailbox: Rc<Mailbox<S>>,
}

#[derive(Clone, Copy)]
enum Part {
    Steps,
    Departures,
}

impl<S: Step> Cutter<S> {
    async fn run(mut self) -> Story<S> {
        loop {
            let before = self.best.clone();
            self.delete(Part::Departures).await;
            self.delete(Part::Steps).await;
            self.join_steps().await;
            self.simplify_steps().await;
            self.trade_departures().await;
            self.round_answers().await;
            if self.best == before {
                return self.best;
            }
        }
    }

    /// Deletes all of a part, then halves of it, and so on down to single items.
    async fn delete(&mut self, part: Part) {
        let length = |story: &Story<S>| match part {
            Part::Steps => story.steps.len(),
            Part::Departures => story.departures.len(),
        };
        let mut size = length(&self.best);
        while size > 0 && self.budget > 0 {
            let mut start = 0;
            while start < length(&self.best) {
                let (mut story, end) = (self.best.clone(), length(&self.best).min(start + size));
                let is_shorter = match part {
                    Part::Steps => {
                        story.steps.drain(start..end);
                        self.try_fewer_steps(story).await
                    }
                    Part::Departures => {
                        story.departures.drain(start..end);
                        self.attempt(story.trial()).await
                    }
                };
                // A few steps may only go together, such as opening and closing the popup, so they overlap.
                if !is_shorter {
                    start += if matches!(part, Part::Steps) && size <= 3 { 1 } else { size };
                }
            }
            size = if size <= 3 { size - 1 } else { size.div_ceil(2) }.min(length(&self.best));
        }
    }

    async fn join_steps(&mut self) {
        let mut index = 0;
        while let Some([first, second, ..]) = self.best.steps.get(index..) {
            let Some(joined) = first.joined_with(second) else {
                index += 1;
                continue;
            };
            let mut story = self.best.clone();
            story.steps.splice(index..index + 2, [joined]);
            index += usize::from(!self.attempt(story.trial()).await);
        }
    }

    async fn simplify_steps(&mut self) {
        for index in (0..self.best.steps.len()).rev() {
            for step in self.best.steps.get(index).map(S::simpler).unwrap_or_default() {
                let mut story = self.best.clone();
                story.steps[index] = step.clone();
                // A step may turn into another as it is performed, and that one need not be simpler.
                if self.attempt_if(story.trial(), |failed| failed.steps.contains(&step)).await {
                    break;
                }
            }
        }
    }

    /// Two short delays can often be one long one.
    async fn trade_departures(&mut self) {
        for index in (0..self.best.departures.len()).rev() {
            let mut story = self.best.clone();
            if index < story.departures.len() && story.departures.len() > 1 {
                story.departures.remove(index);
                story.departures.iter_mut().for_each(|departure| departure.answer = u64::MAX);
                self.attempt(story.trial()).await;
            }
        }
    }

    async fn round_answers(&mut self) {
        for index in (0..self.best.departures.len()).rev() {
            let answer = self.best.departures.get(index).map_or(0, |it| it.answer);
            for round in ROUND_ANSWERS.into_iter().take_while(|round| *round < answer) {
                let mut story = self.best.clone();
                story.departures[index].answer = round;
                if self.attempt(story.trial()).await {
                    break;
                }
            }
        }
    }

    /// Deleting a step renumbers later tabs and occurrences, so the departures are also tried where they roughly fit.
    async fn try_fewer_steps(&mut self, story: Story<S>) -> bool {
        if self.attempt(story.trial()).await {
            return true;
        }
        for fit in 0..if story.departures.is_empty() { 0 } else { LOOSE_FITS } {
            let choices = Choices::seeded(LooseFit::new(&story.departures, fit));
            if self.attempt(Trial { choices, ..story.trial() }).await {
                return true;
            }
        }
        false
    }

    /// Keeps the trial's story if it fails too and is no longer.
    async fn attempt(&mut self, trial: Trial<S>) -> bool {
        self.attempt_if(trial, |_| true).await
    }

    async fn attempt_if(&mut self, trial: Trial<S>, is_wanted: impl Fn(&Story<S>) -> bool) -> bool {
        let Some(budget) = self.budget.checked_sub(1) else { return false };
        self.budget = budget;
        self.mailbox.trial.set(Some(trial));
        let mut is_asked = false;
        std::future::poll_fn(|_| if std::mem::replace(&mut is_asked, true) { Poll::Ready(()) } else { Poll::Pending })
            .await;
        let size = |story: &Story<S>| (story.steps.len(), story.departures.len());
        let better = self.mailbox.failed.take().filter(|story| size(story) <= size(&self.best) && *story != self.best);
        better.filter(is_wanted).map(|story| self.best = story).is_some()
    }
}

/// Repeats departures on any occurrence of their operation, on any lane of their sort: always in the first fit, and at
/// random in the others.
struct LooseFit {
    departures: Vec<(Decision, String, String, u64)>,
    random: Option<Random>,
}

impl LooseFit {
    fn new(departures: &[Departure], fit: u64) -> LooseFit {
        let loosen =
            |Departure { key, answer }: &Departure| (key.decision, sort_of(&key.lane), key.operation.clone(), *answer);
        LooseFit {
            departures: departures.iter().map(loosen).collect(),
            random: (fit > 0).then(|| Random::new(fit, "fit")),
        }
    }
}

impl Strategy for LooseFit {
    fn answer(&mut self, question: &Question) -> u64 {
        let fits = self.departures.iter().filter(|(decision, lane, operation, _)| {
            *decision == question.decision && operation == question.operation && *lane == sort_of(question.lane)
        });
        let answers: Vec<_> = fits.map(|departure| departure.3).collect();
        match &mut self.random {
            None => answers.first().copied().unwrap_or(0),
            Some(random) => random.pick(&answers).copied().filter(|_| random.chance(0.5)).unwrap_or(0),
        }
    }
}

fn sort_of(lane: &str) -> String {
    lane.replace(|it: char| it.is_ascii_digit(), "")
}
