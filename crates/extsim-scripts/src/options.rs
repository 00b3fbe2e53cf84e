//! The settings of an executor or a runtime, checked once.

use crate::Error;
use extsim_realm::Limits;
use serde_json::Value;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How far a `Date` reaches on either side of 1970, in milliseconds.
pub(crate) const DATE_RANGE: i64 = 8_640_000_000_000_000;
pub(crate) const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// Nothing is limited, loaded or recorded unless it is asked for.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) limits: Limits,
    pub(crate) root: Option<PathBuf>,
    pub(crate) html: Option<String>,
    pub(crate) coverage: bool,
    pub(crate) console: bool,
    /// The date at which the virtual clock starts, if there is one.
    pub(crate) epoch: Option<i64>,
}

impl Options {
    /// Reads `timeout`, `maxSteps`, `maxMemory`, `root`, `html`, `coverage` and `clock` as a test spells them, and `console`,
    /// which says whether console output is wanted.
    pub fn from_json(options: &Value) -> Result<Options, Error> {
        let positive = |name: &str, max: i64| {
            let refuse = || Error::new(format_args!("{name} must be a positive integer, up to {max}"));
            options.get(name).map(|value| integer(value, 1..=max).map(i64::unsigned_abs).ok_or_else(refuse)).transpose()
        };
        let flag = |name: &str| {
            let flag = options.get(name).map_or(Some(false), Value::as_bool);
            flag.ok_or_else(|| Error::new(format_args!("{name} must be a boolean")))
        };
        let memory = positive("maxMemory", MAX_SAFE_INTEGER)?.and_then(|bytes| bytes.try_into().ok());
        Ok(Options {
            limits: Limits {
                real_time: positive("timeout", i32::MAX.into())?.map(Duration::from_millis),
                steps: positive("maxSteps", MAX_SAFE_INTEGER)?.unwrap_or(u64::MAX),
                memory: memory.unwrap_or(usize::MAX),
            },
            root: options.get("root").map(root).transpose()?,
            html: options.get("html").map(html).transpose()?,
            coverage: flag("coverage")?,
            console: flag("console")?,
            epoch: options.get("clock").map(epoch).transpose()?,
        })
    }
}

pub(crate) fn integer(value: &Value, range: RangeInclusive<i64>) -> Option<i64> {
    value.as_i64().filter(|integer| range.contains(integer))
}

fn root(value: &Value) -> Result<PathBuf, Error> {
    let folder = value.as_str().and_then(|path| Path::new(path).canonicalize().ok()).filter(|path| path.is_dir());
    folder.ok_or_else(|| Error::new(format_args!("root must be a folder that exists, and {value} is not one")))
}

fn html(value: &Value) -> Result<String, Error> {
    value.as_str().map(String::from).ok_or_else(|| Error::new("html must be a string"))
}

fn epoch(clock: &Value) -> Result<i64, Error> {
    match clock {
        Value::Bool(true) => Ok(0),
        Value::Object(fields) if fields.keys().all(|key| key == "epoch") => {
            let epoch = fields.get("epoch").map_or(Some(0), |epoch| integer(epoch, -DATE_RANGE..=DATE_RANGE));
            epoch.ok_or_else(|| Error::new("clock epoch must be an integer within the range of Date"))
        }
        _ => Err(Error::new("clock must be true, or an object with no key but epoch")),
    }
}
