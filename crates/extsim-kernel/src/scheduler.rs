use crate::{Choices, Decision, Question, Time};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

/// The highest answer to a [`Decision::Rank`].
pub const MAX_RANK: u64 = 15;
/// Each rank lets about half this many later tasks go first. Without a bound, a busy lane could starve another.
const PATIENCE_PER_RANK: u64 = 256;

/// A first-in, first-out queue that stands for an order the real system guarantees. Between lanes any order is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane(usize);

/// A task that waits for its time, and can be cancelled until then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimerId {
    due: Time,
    sequence: u64,
}

impl TimerId {
    /// Stands for a task that was never queued. Cancelling it does nothing.
    pub const NEVER: TimerId = TimerId { due: Time::MAX, sequence: 0 };

    pub fn due(self) -> Time {
        self.due
    }
}

/// Stands for one [`Scheduler::hold`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HoldId(u64);

struct Hold<T> {
    operation: &'static str,
    passes: fn(&T) -> bool,
}

impl<T> Hold<T> {
    fn parks(&self, (turn, task): &(Turn, T)) -> bool {
        turn.operation == self.operation && (self.passes)(task)
    }
}

struct Waiting<T> {
    lane: Lane,
    operation: &'static str,
    task: T,
}

/// Orders the tasks at the heads of their lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// Its arrival, put off by its rank.
    position: u64,
    lane: Lane,
    id: TimerId,
    operation: &'static str,
}

struct Queue<T> {
    name: String,
    max_latency: Duration,
    last_arrival: Time,
    tasks: VecDeque<(Turn, T)>,
}

/// Owns the clock and every pending task.
pub struct Scheduler<T> {
    now: Time,
    choices: Choices,
    sequence: u64,
    last_arrival: Time,
    last_slow_hop: Time,
    lanes: Vec<Queue<T>>,
    lanes_by_name: BTreeMap<String, Lane>,
    /// Of the lanes that are not parked.
    heads: BTreeSet<Turn>,
    holds: BTreeMap<HoldId, Hold<T>>,
    waiting: BTreeMap<TimerId, Waiting<T>>,
}

impl<T> Scheduler<T> {
    pub fn new(choices: Choices) -> Self {
        Scheduler {
            now: Time::ZERO,
            choices,
            sequence: 0,
            last_arrival: Time::ZERO,
            last_slow_hop: Time::ZERO,
            lanes: Vec::new(),
            lanes_by_name: BTreeMap::new(),
            heads: BTreeSet::new(),
            holds: BTreeMap::new(),
            waiting: BTreeMap::new(),
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// For a decision that is not about one task.
    pub fn choose(&mut self, question: Question) -> u64 {
        self.choices.choose(question)
    }

    /// Whether this operation fails. On the calm schedule it never does.
    pub fn fault_strikes(&mut self, lane: &str, operation: &str) -> bool {
        self.choices.choose(Question { decision: Decision::Fault, lane, operation, max: 1 }) != 0
    }

    /// When every hop that has been posted so far will have arrived.
    pub fn last_arrival(&self) -> Time {
        self.last_arrival
    }

    /// The lane of this name, made on first use. Replays refer to the name, so it must not depend on the schedule.
    /// From now on, a hop on the lane may take up to `max_latency`.
    pub fn lane(&mut self, name: &str, max_latency: Duration) -> Lane {
        if let Some(&lane) = self.lanes_by_name.get(name) {
            self.lanes[lane.0].max_latency = max_latency;
            return lane;
        }
        let lane = Lane(self.lanes.len());
        self.lanes.push(Queue { name: name.into(), max_latency, last_arrival: Time::ZERO, tasks: VecDeque::new() });
        self.lanes_by_name.insert(name.into(), lane);
        lane
    }

    /// Sends a task on a hop. It never overtakes one posted earlier on the same lane.
    pub fn post(&mut self, lane: Lane, operation: &'static str, task: T) -> TimerId {
        self.post_late(Duration::ZERO, lane, operation, task)
    }

    /// As [`post`](Scheduler::post), for a hop that takes `delay` longer. Later tasks of the lane wait for it.
    pub fn post_late(&mut self, delay: Duration, lane: Lane, operation: &'static str, task: T) -> TimerId {
        let queue = &mut self.lanes[lane.0];
        let max = queue.max_latency.as_millis() as u64;
        let latency = self.choices.choose(Question { decision: Decision::Latency, lane: &queue.name, operation, max });
        self.last_slow_hop = self.last_slow_hop.max(self.now + Duration::from_millis(latency));
        queue.last_arrival = queue.last_arrival.max(self.now + delay + Duration::from_millis(latency));
        let arrival = queue.last_arrival;
        self.last_arrival = self.last_arrival.max(arrival);
        self.post_at(arrival, lane, operation, task)
    }

    /// Makes a task join its lane at `due`, or at once if that has passed. Ties go by the order of posting.
    pub fn post_at(&mut self, due: Time, lane: Lane, operation: &'static str, task: T) -> TimerId {
        let id = TimerId { due: due.max(self.now), sequence: self.next_sequence() };
        self.waiting.insert(id, Waiting { lane, operation, task });
        id
    }

    /// Takes back a task that has not joined its lane yet. One that has is run all the same, so whoever cancels
    /// must also be ready to ignore it.
    pub fn cancel(&mut self, timer: TimerId) -> Option<T> {
        self.waiting.remove(&timer).map(|waiting| waiting.task)
    }

    /// Takes back every task that has not joined its lane yet and passes the test.
    pub fn cancel_if(&mut self, test: impl Fn(&T) -> bool) {
        self.waiting.retain(|_, waiting| !test(&waiting.task));
    }

    /// Every task that has yet to run, in no particular order.
    pub fn pending(&self) -> impl Iterator<Item = &T> {
        let queued = self.heads.iter().flat_map(|head| &self.lanes[head.lane.0].tasks).map(|(_, task)| task);
        queued.chain(self.waiting.values().map(|waiting| &waiting.task))
    }

    /// As [`cancel`](Scheduler::cancel), but also takes a task out of its lane.
    pub fn withdraw(&mut self, timer: TimerId) -> Option<T> {
        self.cancel(timer).or_else(|| {
            let (tasks, position) = self.lanes.iter_mut().find_map(|Queue { tasks, .. }| {
                tasks.iter().position(|(turn, _)| turn.id == timer).map(|position| (tasks, position))
            })?;
            let (turn, task) = tasks.remove(position)?;
            self.heads.remove(&turn);
            self.heads.extend(self.head_of(turn.lane));
            Some(task)
        })
    }

    /// As [`cancel_if`](Scheduler::cancel_if), but also takes tasks out of their lanes.
    pub fn withdraw_if(&mut self, test: impl Fn(&T) -> bool) {
        self.cancel_if(&test);
        self.lanes.iter_mut().for_each(|queue| queue.tasks.retain(|(_, task)| !test(task)));
        self.find_heads();
    }

    /// Until it is released, parks each task of this operation that passes the test, and with it the rest of its lane.
    pub fn hold(&mut self, operation: &'static str, passes: fn(&T) -> bool) -> HoldId {
        let id = HoldId(self.next_sequence());
        self.holds.insert(id, Hold { operation, passes });
        self.find_heads();
        id
    }

    /// How many tasks have joined their lanes and wait for this hold. None do once it is released.
    pub fn parked(&self, hold: HoldId) -> usize {
        let tasks = self.lanes.iter().flat_map(|queue| &queue.tasks);
        self.holds.get(&hold).map_or(0, |hold| tasks.filter(|task| hold.parks(task)).count())
    }

    pub fn release(&mut self, hold: HoldId) {
        self.holds.remove(&hold);
        self.find_heads();
    }

    /// By when every hop so far has had the latency that was chosen for it. On the calm schedule it is never ahead.
    pub fn last_slow_hop(&self) -> Time {
        self.last_slow_hop
    }

    /// When the next task can run, if there is one.
    pub fn next_due(&self) -> Option<Time> {
        if !self.heads.is_empty() {
            return Some(self.now);
        }
        self.waiting.first_key_value().map(|(id, _)| id.due.max(self.now))
    }

    /// Takes the next task that can run by `deadline`, and moves the clock to it.
    pub fn next(&mut self, deadline: Time) -> Option<T> {
        loop {
            self.now = self.next_due().filter(|&due| due <= deadline)?;
            self.admit_due_tasks();
            // All that has come due may be parked.
            if let Some(Turn { lane, .. }) = self.heads.pop_first() {
                let (_, task) = self.lanes[lane.0].tasks.pop_front()?;
                self.heads.extend(self.head_of(lane));
                return Some(task);
            }
        }
    }

    /// Moves the clock forward without running anything. Tasks that this passes run late, in their order.
    pub fn advance_to(&mut self, time: Time) {
        self.now = self.now.max(time);
    }

    fn admit_due_tasks(&mut self) {
        while let Some(entry) = self.waiting.first_entry().filter(|entry| entry.key().due <= self.now) {
            let (id, Waiting { lane, operation, task }) = entry.remove_entry();
            let arrival = self.next_sequence();
            let queue = &mut self.lanes[lane.0];
            let question = Question { decision: Decision::Rank, lane: &queue.name, operation, max: MAX_RANK };
            let position = arrival + self.choices.choose(question) * PATIENCE_PER_RANK;
            let turn = Turn { position, lane, id, operation };
            queue.tasks.push_back((turn, task));
            if queue.tasks.len() == 1 {
                self.heads.extend(self.head_of(lane));
            }
        }
    }

    /// The turn of a lane's first task, unless that is parked.
    fn head_of(&self, lane: Lane) -> Option<Turn> {
        let first = self.lanes[lane.0].tasks.front()?;
        (!self.holds.values().any(|hold| hold.parks(first))).then_some(first.0)
    }

    fn find_heads(&mut self) {
        self.heads = (0..self.lanes.len()).filter_map(|lane| self.head_of(Lane(lane))).collect();
    }

    fn next_sequence(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }
}
