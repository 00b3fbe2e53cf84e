//! Lengths of virtual time, as people write them.

use jiff::SpanRelativeTo;
use jiff::fmt::friendly::SpanParser;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// A duration that is read and written as `90s` or `1h30m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Length(pub Duration);

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Length, String> {
        let text = text.trim();
        if text == "0" {
            return Ok(Length(Duration::ZERO));
        }
        if text.starts_with('-') {
            return Err("a duration cannot be negative".into());
        }
        if text.parse::<f64>().is_ok_and(f64::is_finite) {
            return Err(format!("a duration needs a unit, such as {text}ms, {text}s or {text}m"));
        }
        let span = SpanParser::new().parse_span(text);
        let signed = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
        let duration = signed.and_then(Duration::try_from);
        duration.map(Length).map_err(|_| "write a duration in ms, s, m, h or whole d, such as 90s, 1h30m or 7d".into())
    }
}

/// Takes any JSON value, so that a bare number is told that it needs a unit.
impl TryFrom<Value> for Length {
    type Error = String;

    fn try_from(value: Value) -> Result<Length, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut rest = self.0.as_millis();
        if rest == 0 {
            return f.write_str("0s");
        }
        for (unit, size) in [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)] {
            if rest >= size {
                write!(f, "{}{unit}", rest / size)?;
                rest %= size;
            }
        }
        Ok(())
    }
}
