//! The schedule of one run: its lane order, its latencies and its faults.
//!
//! Each run draws a character of its own and keeps it. A bug that needs one slow lane among fast ones is then likely in
//! some run, which it would not be if every decision were drawn alike.

use super::{Kind, Kinds};
use crate::intercept::FETCH;
use crate::{Decision, Question, Strategy};
use extsim_kernel::{MAX_RANK, Random};
use std::collections::BTreeMap;

/// A question that allows more latency than this is about the network.
const LONGEST_HOP: u64 = 1000;
/// About how many tasks a long run has.
const TASKS: u64 = 300;

enum Order {
    Calm,
    Uniform,
    /// Probabilistic concurrency testing: each lane has a priority, and loses it at a few points of the run.
    Priorities {
        ranks: BTreeMap<String, u64>,
        change_points: Vec<u64>,
        tasks: u64,
    },
}

#[derive(Clone, Copy)]
enum Delays {
    None,
    /// Each hop is late with this probability.
    Scattered(f64),
    /// This share of the lanes is always late.
    ByLane(f64),
    /// This share of the operations is always late.
    ByOperation(f64),
}

/// The [`Strategy`] behind `extsim shake`.
pub struct Turbulence {
    random: Random,
    order: Order,
    hops: Delays,
    loads: Delays,
    is_slow: BTreeMap<String, bool>,
    network_failures: f64,
    disk_failures: f64,
    haste: f64,
    pauses: f64,
}

impl Turbulence {
    pub fn new(seed: u32, kinds: &Kinds) -> Turbulence {
        use Delays::{ByLane, ByOperation, Scattered};
        let mut random = Random::new(seed.into(), "turbulence");
        let order = match random.up_to(5) {
            _ if !kinds.has(Kind::Order) => Order::Calm,
            0 => Order::Calm,
            1 | 2 => Order::Uniform,
            _ => {
                let change_points = (0..random.up_to(3)).map(|_| random.up_to(TASKS)).collect();
                Order::Priorities { ranks: BTreeMap::new(), change_points, tasks: 0 }
            }
        };
        let hops =
            [Delays::None, Delays::None, Scattered(0.1), Scattered(0.5), Scattered(1.0), ByLane(0.4), ByOperation(0.3)];
        let loads = [Delays::None, Delays::None, Scattered(0.3), Scattered(0.6), Scattered(1.0)];
        let delays = (random.one_of(hops), random.one_of(loads));
        let (hops, loads) = if kinds.has(Kind::Latency) { delays } else { (Delays::None, Delays::None) };
        let mut rate = |kind| if kinds.has(kind) { random.one_of([0.0, 0.0, 0.15, 0.5]) } else { 0.0 };
        let (network_failures, disk_failures) = (rate(Kind::Network), rate(Kind::FullDisk));
        let (haste, pauses) = (2.0 * rate(Kind::Hurry), rate(Kind::IdleStop));
        Turbulence {
            random,
            order,
            hops,
            loads,
            is_slow: BTreeMap::new(),
            network_failures,
            disk_failures,
            haste,
            pauses,
        }
    }

    fn rank(&mut self, lane: &str) -> u64 {
        match &mut self.order {
            Order::Calm => 0,
            Order::Uniform => self.random.up_to(3),
            Order::Priorities { ranks, change_points, tasks } => {
                *tasks += 1;
                let rank = ranks.entry(lane.into()).or_insert_with(|| self.random.up_to(MAX_RANK - 1));
                if change_points.contains(tasks) {
                    *rank = MAX_RANK;
                }
                *rank
            }
        }
    }

    fn latency(&mut self, &Question { lane, operation, max, .. }: &Question) -> u64 {
        let mut is_slow =
            |name: &str, share| *self.is_slow.entry(name.into()).or_insert_with(|| self.random.chance(share));
        let is_late = match if max > LONGEST_HOP { self.loads } else { self.hops } {
            Delays::None => false,
            Delays::ByLane(share) => is_slow(lane, share),
            Delays::ByOperation(share) => is_slow(operation, share),
            Delays::Scattered(probability) => self.random.chance(probability),
        };
        match self.random.up_to(4) {
            _ if !is_late => 0,
            0 => max,
            1 | 2 => self.random.up_to(max),
            _ => self.random.on_any_scale(max),
        }
    }
}

impl Strategy for Turbulence {
    fn answer(&mut self, question: &Question) -> u64 {
        match question.decision {
            Decision::Rank => self.rank(question.lane),
            Decision::Latency => self.latency(question),
            Decision::Fault if question.operation == FETCH => self.random.chance(self.network_failures).into(),
            Decision::Fault => self.random.chance(self.disk_failures).into(),
            Decision::Haste => self.random.chance(self.haste).into(),
            Decision::Pause => self.random.chance(self.pauses).into(),
            _ => 0,
        }
    }
}
