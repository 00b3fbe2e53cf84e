use super::fixtures::Fixtures;
use super::format::{self, Event, Trace};
use crate::constants::TEST_LIMITS;
use crate::data::{Field, Value};
use crate::testing::Lifetime;
use crate::{Code, Error, Result};

/// Writes a [`Trace`], one use of a fixture at a time.
pub struct Recorder {
    fixtures: Fixtures,
    events: Vec<Event>,
    lifetime: Lifetime,
}

impl Recorder {
    pub fn new(options: &Value) -> Result<Recorder> {
        let options =
            Field::new("options", options).shape(&["synthetic", "seed", "fixtureVersion", "fixtures", "now"])?;
        options.maybe("now", Field::function)?;
        Ok(Recorder {
            fixtures: Fixtures::parse(&options)?,
            events: Vec::new(),
            lifetime: Lifetime::new("the recorder"),
        })
    }

    /// Gives the event. A refused record changes nothing.
    pub fn record(&mut self, id: &Value, input: &Value, output: &Value, now: &Value) -> Result<Value> {
        self.lifetime.check()?;
        let fixture = self.fixtures.matching(id, input)?;
        fixture.ensure_same("output", output, &fixture.fingerprint.output_sha256)?;
        if self.events.len() >= TEST_LIMITS.trace_events {
            return Err(Error::budget(format!("the trace already has {} events", TEST_LIMITS.trace_events)));
        }
        let at = format::time(&Field::new("the result of now()", now))?;
        if let Some(last) = self.events.last().filter(|last| last.at > at) {
            return Err(Code::Conflict.error(format!("time went back, from {} to {at}", last.at)));
        }
        let event = Event::after(&self.fixtures.header, &self.events, at, fixture.fingerprint.clone());
        let recorded = event.to_value();
        self.events.push(event);
        Ok(recorded)
    }

    pub fn snapshot(&self) -> Result<Trace> {
        self.lifetime.check()?;
        Ok(Trace::seal(self.fixtures.header.clone(), self.events.clone()))
    }

    pub fn dispose(&mut self) {
        self.lifetime.end();
    }
}
