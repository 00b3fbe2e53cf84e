//! Controls whose value is a number, a date or a time.

use crate::{Dom, DomError, NodeId, Result};
use jiff::civil::{Date, ISOWeekDate, Weekday};
use jiff::{Timestamp, tz::Offset};

const DAY: f64 = 86_400_000.0;

/// How the text of an input stands for a number.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Number,
    Date,
    Month,
    Week,
    Time,
    DateTime,
}

/// HTML's "valid floating-point number".
pub fn parse_float(text: &str) -> Option<f64> {
    let is_well_formed = !text.starts_with('+') && !text.ends_with('.');
    text.parse().ok().filter(|number: &f64| is_well_formed && number.is_finite())
}

/// Without the noise that binary arithmetic leaves in the last digits.
pub fn decimal(number: f64) -> String {
    (format!("{number:.14e}").parse().unwrap_or(number) + 0.0).to_string()
}

fn digits<T: std::str::FromStr>(text: &str, count: usize) -> Option<T> {
    text.parse().ok().filter(|_| text.len() == count && text.bytes().all(|it| it.is_ascii_digit()))
}

fn milliseconds(date: Date) -> f64 {
    date.duration_since(jiff::civil::date(1970, 1, 1)).as_secs_f64() * 1000.0
}

impl Scale {
    pub fn of(input_type: &str) -> Option<Scale> {
        Some(match input_type {
            "number" | "range" => Scale::Number,
            "date" => Scale::Date,
            "month" => Scale::Month,
            "week" => Scale::Week,
            "time" => Scale::Time,
            "datetime-local" => Scale::DateTime,
            _ => return None,
        })
    }

    pub fn parse(self, text: &str) -> Option<f64> {
        let after_year =
            || text.split_once('-').and_then(|(year, rest)| Some((digits(year, 4).filter(|&it: &i16| it > 0)?, rest)));
        match self {
            Scale::Number => parse_float(text),
            Scale::Date => {
                let (year, rest) = after_year()?;
                let (month, day) = rest.split_once('-')?;
                Date::new(year, digits(month, 2)?, digits(day, 2)?).ok().map(milliseconds)
            }
            Scale::Month => {
                let (year, month) = after_year()?;
                let date = Date::new(year, digits(month, 2)?, 1).ok()?;
                Some(f64::from(year - 1970) * 12.0 + f64::from(date.month() - 1))
            }
            Scale::Week => {
                let (year, week) = after_year()?;
                let week = ISOWeekDate::new(year, digits(week.strip_prefix('W')?, 2)?, Weekday::Monday).ok()?;
                Some(milliseconds(week.date()))
            }
            Scale::Time => {
                let (clock, fraction) =
                    text.split_once('.').filter(|it| it.0.len() == 8 && !it.1.is_empty()).unwrap_or((text, ""));
                let parts: Vec<f64> = clock.split(':').map(|part| digits(part, 2)).collect::<Option<_>>()?;
                let ([hour, minute, second] | [hour, minute, second, _]) = [&parts[..], &[0.0]].concat()[..] else {
                    return None;
                };
                let whole = ((hour * 60.0 + minute) * 60.0 + second) * 1000.0;
                (hour < 24.0 && minute < 60.0 && second < 60.0)
                    .then_some(whole + digits::<f64>(&format!("{fraction:0<3}"), 3)?)
            }
            Scale::DateTime => {
                let (date, time) = text.split_once(['T', ' '])?;
                Some(Scale::Date.parse(date)? + Scale::Time.parse(time)?)
            }
        }
    }

    /// It is empty for a number that stands for nothing.
    pub fn format(self, number: f64) -> String {
        let date = Timestamp::from_millisecond(number as i64).ok().map(|it| Offset::UTC.to_datetime(it).date());
        match (self, date.filter(|date| date.year() > 0)) {
            _ if number.is_nan() => String::new(),
            (Scale::Number, _) => decimal(number),
            (Scale::Month, _) => {
                format!("{:04}-{:02}", 1970.0 + number.div_euclid(12.0), number.rem_euclid(12.0).floor() + 1.0)
            }
            (Scale::Time, _) => {
                let time = number.rem_euclid(DAY) as u32;
                let whole = format!(
                    "{:02}:{:02}:{:02}.{:03}",
                    time / 3_600_000,
                    time / 60_000 % 60,
                    time / 1000 % 60,
                    time % 1000
                );
                let short = whole.strip_suffix(":00.000").or(whole.strip_suffix(".000"));
                short.unwrap_or(&whole).into()
            }
            (_, None) => String::new(),
            (Scale::Date, Some(date)) => date.to_string(),
            (Scale::Week, Some(date)) => {
                format!("{:04}-W{:02}", date.iso_week_date().year(), date.iso_week_date().week())
            }
            (Scale::DateTime, Some(date)) => format!("{date}T{}", Scale::Time.format(number)),
        }
    }

    /// The default `step`, what one step is worth, and where steps count from.
    fn stepping(self) -> (f64, f64, f64) {
        match self {
            Scale::Number | Scale::Month => (1.0, 1.0, 0.0),
            Scale::Date => (1.0, DAY, 0.0),
            Scale::Week => (1.0, 7.0 * DAY, -3.0 * DAY),
            Scale::Time | Scale::DateTime => (60.0, 1000.0, 0.0),
        }
    }
}

/// The values that an input allows.
pub struct Limits {
    pub scale: Scale,
    pub min: f64,
    pub max: f64,
    /// `None` if any value will do.
    pub step: Option<f64>,
    base: f64,
}

impl Limits {
    /// The nearest allowed values at or below, and at or above, a number.
    pub fn around(&self, number: f64) -> (f64, f64) {
        let Some(step) = self.step else { return (number, number) };
        let steps = (number - self.base) / step;
        if (steps - steps.round()).abs() < 1e-7 {
            return (number, number);
        }
        (self.base + steps.floor() * step, self.base + steps.ceil() * step)
    }

    fn clamp(&self, number: f64) -> f64 {
        if number > self.max {
            self.around(self.max).0
        } else if number < self.min {
            self.around(self.min).1
        } else {
            number
        }
    }
}

fn invalid_state(message: &str) -> DomError {
    DomError::new("InvalidStateError", message)
}

impl Dom {
    pub(super) fn limits(&self, input: NodeId) -> Option<Limits> {
        let scale = Scale::of(self.input_type(input))?;
        let given = |name| scale.parse(self.attribute(input, name)?);
        let (default_step, unit, origin) = scale.stepping();
        let step = self.attribute(input, "step").unwrap_or_default();
        let step = (!step.eq_ignore_ascii_case("any"))
            .then(|| parse_float(step).filter(|&it| it > 0.0).unwrap_or(default_step) * unit);
        let (min, max) = match (given("min"), given("max")) {
            (min, max) if self.input_type(input) == "range" => {
                (min.unwrap_or(0.0), max.unwrap_or(100.0).max(min.unwrap_or(0.0)))
            }
            (min, max) => (min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY)),
        };
        Some(Limits { scale, min, max, step, base: given("min").or_else(|| given("value")).unwrap_or(origin) })
    }

    /// Where a slider comes to rest.
    pub(super) fn within_range(&self, slider: NodeId, wanted: Option<f64>) -> f64 {
        let limits = self.limits(slider).expect("a slider has limits");
        let wanted = wanted.unwrap_or(limits.min.midpoint(limits.max)).clamp(limits.min, limits.max);
        let (below, above) = limits.around(wanted);
        limits.clamp(if wanted - below < above - wanted { below } else { above })
    }

    pub fn value_as_number(&self, input: NodeId) -> Option<f64> {
        Scale::of(self.input_type(input))?.parse(&self.control_value(input))
    }

    pub fn set_value_as_number(&mut self, input: NodeId, number: f64) -> Result<()> {
        let scale = Scale::of(self.input_type(input));
        let scale = scale.ok_or_else(|| invalid_state("This input element does not support Number values."))?;
        self.set_control_value(input, &scale.format(number))
    }

    /// In milliseconds since 1970.
    pub fn value_as_date(&self, input: NodeId) -> Option<f64> {
        match self.input_type(input) {
            "month" => Scale::Date.parse(&format!("{}-01", self.control_value(input))),
            "date" | "time" | "week" => self.value_as_number(input),
            _ => None,
        }
    }

    pub fn set_value_as_date(&mut self, input: NodeId, time: f64) -> Result<()> {
        match self.input_type(input) {
            "month" => self.set_control_value(input, Scale::Date.format(time).get(..7).unwrap_or_default()),
            "date" | "time" | "week" => self.set_value_as_number(input, time),
            _ => Err(invalid_state("This input element does not support Date values.")),
        }
    }

    /// As `stepUp`.
    pub fn step_value(&mut self, input: NodeId, count: f64) -> Result<()> {
        let limits = self.limits(input).ok_or_else(|| invalid_state("This form element is not steppable."))?;
        let step =
            limits.step.ok_or_else(|| invalid_state("This form element does not have an allowed value step."))?;
        let old = self.value_as_number(input);
        let (below, above) = limits.around(old.unwrap_or(0.0));
        let new = limits.clamp(if count > 0.0 { below } else { above } + count * step);
        let goes_wrong_way = old.is_some_and(|old| (new - old) * count < 0.0);
        if count == 0.0 || goes_wrong_way || limits.min > limits.max {
            Ok(())
        } else {
            self.set_value_as_number(input, new)
        }
    }

    /// A number of a `<meter>` or a `<progress>`, such as its `value`, brought within the others.
    pub fn gauge(&self, id: NodeId, name: &str) -> f64 {
        let given = |name| parse_float(self.attribute(id, name)?.trim_ascii());
        let (min, max) = match self.html_name(id) {
            "meter" => (given("min").unwrap_or(0.0), given("max").unwrap_or(1.0)),
            _ => (0.0, given("max").filter(|&max| max > 0.0).unwrap_or(1.0)),
        };
        let max = max.max(min);
        let within = |name, default: f64| given(name).unwrap_or(default).clamp(min, max);
        match name {
            "min" => min,
            "max" => max,
            "low" => within("low", min),
            "high" => within("high", max).max(within("low", min)),
            "optimum" => within("optimum", min.midpoint(max)),
            "position" if !self.has_attribute(id, "value") => -1.0,
            "position" => within("value", 0.0) / max,
            _ => within("value", 0.0),
        }
    }
}
