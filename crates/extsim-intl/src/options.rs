//! Reading an object of options.

use crate::{Error, Result};
use std::ops::RangeInclusive;

/// One option's value under each of JavaScript's conversions.
pub struct Given {
    pub text: String,
    pub number: f64,
    pub is_truthy: bool,
}

pub trait OptionSource {
    /// `None` for `undefined`.
    fn get(&self, name: &str) -> Result<Option<Given>>;
}

pub struct Options<'a> {
    /// What error messages call the constructor or method.
    pub owner: &'a str,
    pub source: Option<&'a dyn OptionSource>,
}

impl<'a> Options<'a> {
    pub fn none(owner: &'a str) -> Options<'a> {
        Options { owner, source: None }
    }

    pub(crate) fn get(&self, name: &str) -> Result<Option<Given>> {
        self.source.map_or(Ok(None), |source| source.get(name))
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.get(name)?.map(|given| given.text))
    }

    pub(crate) fn flag(&self, name: &str) -> Result<Option<bool>> {
        Ok(self.get(name)?.map(|given| given.is_truthy))
    }

    /// One of the words in `allowed`.
    pub(crate) fn word(&self, name: &str, allowed: &'static str) -> Result<Option<&'static str>> {
        self.text(name)?.map(|text| self.check(name, &text, allowed)).transpose()
    }

    /// As [`word`](Self::word), where the first is the default.
    pub(crate) fn choice(&self, name: &str, allowed: &'static str) -> Result<&'static str> {
        Ok(self.word(name, allowed)?.or(allowed.split(' ').next()).unwrap_or_default())
    }

    pub(crate) fn check(&self, name: &str, text: &str, allowed: &'static str) -> Result<&'static str> {
        let refuse = || Error::Range(format!("Value {text} out of range for {} options property {name}", self.owner));
        allowed.split(' ').find(|word| *word == text).ok_or_else(refuse)
    }

    pub(crate) fn integer(&self, name: &str, range: RangeInclusive<i16>) -> Result<Option<i16>> {
        match self.get(name)? {
            None => Ok(None),
            Some(Given { number, .. }) if (f64::from(*range.start())..=f64::from(*range.end())).contains(&number) => {
                Ok(Some(number as i16))
            }
            Some(_) => Err(out_of_range(name)),
        }
    }

    pub(crate) fn unsupported(&self, what: &str) -> Error {
        Error::Unsupported(format!("{} with {what}", self.owner))
    }
}

pub(crate) fn out_of_range(name: &str) -> Error {
    Error::Range(format!("{name} value is out of range."))
}

/// Pairs of a name and a text.
impl<const N: usize> OptionSource for [(&str, &str); N] {
    fn get(&self, name: &str) -> Result<Option<Given>> {
        let found = self.iter().find(|(key, _)| *key == name);
        Ok(found.map(|(_, text)| Given { text: text.to_string(), number: f64::NAN, is_truthy: !text.is_empty() }))
    }
}
