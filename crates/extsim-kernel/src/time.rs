use serde::{Serialize, Serializer};
use std::ops::{Add, Sub};
use std::time::Duration;

/// An instant of virtual time, counted in microseconds from the start of the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    pub const ZERO: Time = Time(0);
    pub const MAX: Time = Time(u64::MAX);

    pub const fn from_millis(millis: u64) -> Time {
        Time(millis.saturating_mul(1000))
    }

    /// Saturates: a negative number or NaN gives [`Time::ZERO`].
    pub fn from_millis_f64(millis: f64) -> Time {
        Time((millis * 1000.0).round() as u64)
    }

    pub const fn as_millis(self) -> u64 {
        self.0 / 1000
    }

    pub fn as_millis_f64(self) -> f64 {
        // After 285 years the microseconds no longer fit a double, though the milliseconds do.
        if self.0.is_multiple_of(1000) { self.as_millis() as f64 } else { self.0 as f64 / 1000.0 }
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, duration: Duration) -> Time {
        Time(self.0.saturating_add(duration.as_micros().try_into().unwrap_or(u64::MAX)))
    }
}

impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Time) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0))
    }
}

/// Reports give whole milliseconds.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.as_millis())
    }
}
