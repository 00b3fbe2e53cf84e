//! The test's values, as the argument checks read them. The other end is `js/src/harness/values.ts`.
//!
//! They stay in a table on the JavaScript side. So a getter's exception reaches the test as the value that it was, and
//! no object is judged by the classes of the wrong realm.

use extsim_harness::TestValue;
use extsim_schema::{GuestValue, Shape};
use napi::bindgen_prelude::{FnArgs, Function};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Takes an operation, a value's place in the table and a key. Answers in JSON, or with nothing if that threw.
pub type Reader<'env> = Function<'env, FnArgs<(&'static str, u32, String)>, Option<String>>;

/// Reading a value threw, and the JavaScript side has kept the exception.
#[derive(Debug)]
pub struct Threw;

#[derive(Clone)]
pub struct HostValue<'a> {
    reader: &'a Reader<'a>,
    place: u32,
    shape: Shape,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Description {
    Undefined,
    Null,
    Boolean(bool),
    /// As text, since JSON has no NaN.
    Number(String),
    String,
    Array(u32),
    Function,
    Binary,
    Object,
    Other,
}

impl<'a> HostValue<'a> {
    /// The arguments of the call, which are the first value in the table.
    pub fn arguments(reader: &'a Reader<'a>, count: u32) -> Result<Vec<Self>, Threw> {
        let list = HostValue { reader, place: 0, shape: Shape::Array(count) };
        (0..count).map(|index| list.item(index)).collect()
    }

    /// The test's `Date.now()`.
    pub fn date(reader: &'a Reader<'a>) -> Result<f64, Threw> {
        HostValue { reader, place: 0, shape: Shape::Undefined }.read("date", "")
    }

    fn read<T: DeserializeOwned>(&self, operation: &'static str, key: &str) -> Result<T, Threw> {
        let answer = self.reader.call((operation, self.place, key.to_owned()).into());
        answer.ok().flatten().and_then(|json| serde_json::from_str(&json).ok()).ok_or(Threw)
    }
}

impl TestValue for HostValue<'_> {
    fn identity(&self) -> u32 {
        self.place
    }

    fn is_bigint(&self) -> Result<bool, Threw> {
        self.read("isBigInt", "")
    }

    fn first_accessor(&self) -> Result<Option<String>, Threw> {
        self.read("firstAccessor", "")
    }
}

impl GuestValue for HostValue<'_> {
    type Error = Threw;

    fn shape(&self) -> Shape {
        self.shape
    }

    fn text(&self) -> Result<String, Threw> {
        self.read("text", "")
    }

    fn source(&self) -> Result<String, Threw> {
        self.read("source", "")
    }

    fn bytes(&self) -> Result<Vec<u8>, Threw> {
        self.read("bytes", "")
    }

    fn item(&self, index: u32) -> Result<Self, Threw> {
        self.property(&index.to_string())
    }

    fn keys(&self) -> Result<Vec<String>, Threw> {
        self.read("keys", "")
    }

    fn property(&self, key: &str) -> Result<Self, Threw> {
        let (place, description) = self.read("property", key)?;
        let shape = match description {
            Description::Undefined => Shape::Undefined,
            Description::Null => Shape::Null,
            Description::Boolean(flag) => Shape::Boolean(flag),
            Description::Number(text) => Shape::Number(text.parse().unwrap_or(f64::NAN)),
            Description::String => Shape::String,
            Description::Array(length) => Shape::Array(length),
            Description::Function => Shape::Function,
            Description::Binary => Shape::Binary,
            Description::Object => Shape::Object,
            Description::Other => Shape::Other,
        };
        Ok(HostValue { reader: self.reader, place, shape })
    }

    fn is_same(&self, other: &Self) -> bool {
        self.place == other.place
    }

    fn is_instance_of(&self, class: &str) -> Result<bool, Threw> {
        self.read("isInstanceOf", class)
    }

    fn catch(&self, _: Threw) -> Result<(), Threw> {
        Ok(())
    }
}
