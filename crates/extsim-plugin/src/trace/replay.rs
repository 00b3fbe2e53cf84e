use super::fixtures::Fixtures;
use super::format::{Event, Trace};
use crate::data::{Field, Value};
use crate::testing::Lifetime;
use crate::{Code, Result, object};

/// Answers with the fixtures' outputs, as long as they are asked for in the order of a [`Trace`].
pub struct Replay {
    fixtures: Fixtures,
    events: Vec<Event>,
    position: usize,
    lifetime: Lifetime,
}

impl Replay {
    pub fn new(trace: Trace, options: &Value) -> Result<Replay> {
        let options = Field::new("options", options).shape(&["synthetic", "seed", "fixtureVersion", "fixtures"])?;
        let fixtures = Fixtures::parse(&options)?;
        let (recorded, given) = (&trace.header, &fixtures.header);
        let difference = if recorded.seed != given.seed {
            format!("seed {}, not {}", recorded.seed, given.seed)
        } else if recorded.fixture_version != given.fixture_version {
            format!("fixtureVersion {}, not {}", recorded.fixture_version, given.fixture_version)
        } else if recorded.fixture_digest != given.fixture_digest {
            "other fixtures".into()
        } else {
            return Ok(Replay { fixtures, events: trace.events, position: 0, lifetime: Lifetime::new("the replay") });
        };
        Err(Code::VersionMismatch.error(format!("the trace was recorded with {difference}")))
    }

    /// The fixture's output. A refused call does not move on.
    pub fn next(&mut self, id: &Value, input: &Value) -> Result<Value> {
        self.lifetime.check()?;
        let fixture = self.fixtures.matching(id, input)?;
        let (asked, sequence) = (&fixture.fingerprint.fixture_id, self.position + 1);
        let problem = match self.events.get(self.position).map(|event| &event.fixture) {
            Some(next) if *next == fixture.fingerprint => {
                self.position = sequence;
                return Ok(fixture.output.clone());
            }
            Some(next) if next.fixture_id == *asked => format!("event {sequence} does not match the fixture {asked:?}"),
            Some(next) => format!("event {sequence} is {:?}, not {asked:?}", next.fixture_id),
            None => format!("{asked:?} was asked for after the trace's last event"),
        };
        Err(Code::Conflict.error(problem))
    }

    pub fn assert_complete(&self) -> Result<()> {
        self.lifetime.check()?;
        let Some(next) = self.events.get(self.position) else { return Ok(()) };
        let (position, total, id) = (self.position, self.events.len(), &next.fixture.fixture_id);
        Err(Code::Conflict.error(format!("only {position} of {total} events were replayed, and the next is {id:?}")))
    }

    pub fn inspect(&self) -> Value {
        object! { "position": self.position, "remaining": self.events.len() - self.position }
    }

    pub fn dispose(&mut self) {
        self.lifetime.end();
    }
}
