//! The limits on how often `storage.sync` is written.

use extsim_kernel::Time;
use std::time::Duration;

const LIMITS: [(&str, u32, Duration); 2] = [
    ("MAX_WRITE_OPERATIONS_PER_MINUTE", 120, Duration::from_mins(1)),
    ("MAX_WRITE_OPERATIONS_PER_HOUR", 1800, Duration::from_hours(1)),
];

/// For each limit, a window that opens at the first write after the last one closed. It does not slide.
#[derive(Default)]
pub(super) struct WriteRate([Window; 2]);

#[derive(Default)]
struct Window {
    end: Option<Time>,
    writes_left: u32,
}

impl WriteRate {
    pub fn count(&mut self, now: Time) -> Result<(), String> {
        for (window, (name, writes, length)) in self.0.iter_mut().zip(LIMITS) {
            if window.end.is_none_or(|end| now > end) {
                *window = Window { end: Some(now + length), writes_left: writes };
            }
            let left = window.writes_left.checked_sub(1);
            window.writes_left = left.ok_or_else(|| format!("This request exceeds the {name} quota."))?;
        }
        Ok(())
    }
}
