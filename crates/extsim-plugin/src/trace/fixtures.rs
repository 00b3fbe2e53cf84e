//! The payloads that a recording and its replay share.

use super::format::{self, Fingerprint, Header};
use crate::constants::{TEST_LIMITS, TRACE_OPERATIONS};
use crate::data::{Field, Shape, Value};
use crate::{Code, Result};
use std::collections::BTreeMap;

const MAX_FIXTURES: usize = 64;
const MAX_BYTES: usize = 4 * TEST_LIMITS.trace_bytes;

pub(super) struct Fixture {
    pub fingerprint: Fingerprint,
    pub output: Value,
}

pub(super) struct Fixtures {
    pub header: Header,
    by_id: BTreeMap<String, Fixture>,
}

impl Fixtures {
    pub fn parse(options: &Shape) -> Result<Fixtures> {
        let synthetic = options.get("synthetic");
        synthetic
            .ensure(synthetic.value.is_true(), "must be true, as a promise that the fixtures hold no real data")?;
        let (mut by_id, mut bytes) = (BTreeMap::new(), 0);
        for field in options.get("fixtures").array(1..=MAX_FIXTURES)? {
            let shape = field.shape(&["id", "operation", "input", "output"])?;
            let id = format::fixture_id(&shape.get("id"))?;
            shape.get("id").ensure(!by_id.contains_key(&id), format!("repeats {id:?}"))?;
            let operation = shape.get("operation").one_of(TRACE_OPERATIONS)?.into();
            let (input, output) = (shape.get("input").json()?, shape.get("output").json()?);
            bytes += input.json_bytes() + output.json_bytes();
            if bytes > MAX_BYTES {
                return Err(field.over_budget(format!("takes the fixtures past their limit of {MAX_BYTES} bytes")));
            }
            let (input_sha256, output_sha256) = (input.canonical_hash(), output.canonical_hash());
            let fingerprint = Fingerprint { fixture_id: id.clone(), operation, input_sha256, output_sha256 };
            by_id.insert(id, Fixture { fingerprint, output: output.clone() });
        }
        let digest = Value::array(by_id.values().map(|fixture| fixture.fingerprint.to_value("id"))).canonical_hash();
        Ok(Fixtures { header: Header::new(&options.get("seed"), &options.get("fixtureVersion"), digest)?, by_id })
    }

    /// The fixture of this ID, if this is its input.
    pub fn matching(&self, id: &Value, input: &Value) -> Result<&Fixture> {
        let id = Field::new("id", id).string()?;
        let fixture = self.by_id.get(id.as_str());
        let fixture = fixture.ok_or_else(|| Code::Conflict.error(format!("there is no fixture {id:?}")))?;
        fixture.ensure_same("input", input, &fixture.fingerprint.input_sha256)?;
        Ok(fixture)
    }
}

impl Fixture {
    pub fn ensure_same(&self, side: &str, payload: &Value, hash: &str) -> Result<()> {
        if Field::new(side, payload).json()?.canonical_hash() == hash {
            return Ok(());
        }
        Err(Code::Conflict.error(format!("the {side} is not that of the fixture {:?}", self.fingerprint.fixture_id)))
    }
}
