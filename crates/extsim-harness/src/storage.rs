//! The writes that the harness refuses, where Chromium would store something else in silence.

use extsim_schema::{GuestValue, MAX_DEPTH, Refusal, Shape};
use std::collections::BTreeSet;

/// One of the test's values, which can tell more about itself than Chromium asks.
pub trait TestValue: GuestValue {
    /// The same for two handles on one object.
    fn identity(&self) -> u32;
    fn is_bigint(&self) -> Result<bool, Self::Error>;
    /// The first own enumerable key that has a getter or a setter. It runs neither.
    fn first_accessor(&self) -> Result<Option<String>, Self::Error>;
}

/// Why a call of the function `name` must fail, if it would store a cycle, a BigInt or an accessor.
pub fn refusal_to_store<V: TestValue>(name: &str, args: &[V]) -> Result<Option<String>, Refusal<V::Error>> {
    let is_write = name.starts_with("storage.") && name.ends_with(".set");
    let Some(items) = args.first().filter(|items| is_write && items.shape() == Shape::Object) else { return Ok(None) };
    let mut search = Search::default();
    let fault = search.fault_in(items)?;
    Ok(fault.map(|fault| format!("{name}: cannot serialize {fault} at \"{}\"", search.path.join("."))))
}

#[derive(Default)]
struct Search {
    ancestors: Vec<u32>,
    entered: BTreeSet<u32>,
    /// Left at the fault, if there is one.
    path: Vec<String>,
}

impl Search {
    fn fault_in<V: TestValue>(&mut self, value: &V) -> Result<Option<&'static str>, V::Error> {
        match value.shape() {
            Shape::Other if value.is_bigint()? => return Ok(Some("a BigInt")),
            Shape::Object | Shape::Array(_) => {}
            _ => return Ok(None),
        }
        if self.ancestors.contains(&value.identity()) {
            return Ok(Some("a cycle (circular reference)"));
        } else if self.ancestors.len() > MAX_DEPTH || !self.entered.insert(value.identity()) {
            return Ok(None);
        } else if let Some(key) = value.first_accessor()? {
            self.path.push(key);
            return Ok(Some("an accessor"));
        }
        self.ancestors.push(value.identity());
        for key in value.keys()? {
            let member = value.property(&key)?;
            self.path.push(key);
            if let Some(fault) = self.fault_in(&member)? {
                return Ok(Some(fault));
            }
            self.path.pop();
        }
        self.ancestors.pop();
        Ok(None)
    }
}
