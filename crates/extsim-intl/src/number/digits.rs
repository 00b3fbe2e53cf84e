//! The options that round and pad a number, which `NumberFormat` and `PluralRules` share.

use crate::options::out_of_range;
use crate::{Error, Options, Result};
use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode as Signed, UnsignedRoundingMode as Unsigned};
use serde_json::{Value as Json, json};

const INCREMENTS: [i16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/// The fewest and the most digits.
type Span = (i16, i16);

pub(crate) struct Digits {
    integer: i16,
    fraction: Option<Span>,
    significant: Option<Span>,
    increment: i16,
    mode: &'static str,
    priority: &'static str,
    trailing_zeros: &'static str,
}

impl Digits {
    pub fn read(options: &Options, usual: Span, is_compact: bool) -> Result<Digits> {
        let integer = options.integer("minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let fraction =
            (options.integer("minimumFractionDigits", 0..=100)?, options.integer("maximumFractionDigits", 0..=100)?);
        let fewest = options.integer("minimumSignificantDigits", 1..=21)?;
        let most = options.integer("maximumSignificantDigits", fewest.unwrap_or(1)..=21)?;
        let increment = options.integer("roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(out_of_range("roundingIncrement"));
        }
        let mode = options
            .choice("roundingMode", "halfExpand ceil floor expand trunc halfCeil halfFloor halfTrunc halfEven")?;
        let priority = options.choice("roundingPriority", "auto morePrecision lessPrecision")?;
        let trailing_zeros = options.choice("trailingZeroDisplay", "auto stripIfInteger")?;

        let usual = if increment == 1 { usual } else { (usual.0, usual.0) };
        let span = match fraction {
            (Some(low), Some(high)) if low > high => return Err(out_of_range("maximumFractionDigits")),
            (Some(low), high) => (low, high.unwrap_or(usual.1.max(low))),
            (None, high) => high.map_or(usual, |high| (usual.0.min(high), high)),
        };
        let significant = Some((fewest.unwrap_or(1), most.unwrap_or(21)));
        let (fraction, significant, priority) = match priority {
            "auto" if fewest.or(most).is_some() => (None, significant, priority),
            "auto" if is_compact && fraction == (None, None) => (Some((0, 0)), Some((1, 2)), "morePrecision"),
            "auto" => (Some(span), None, priority),
            _ => (Some(span), significant, priority),
        };
        if increment != 1 && significant.is_some() {
            return Err(Error::Type("RoundingType is not fractionDigits".into()));
        }
        if increment != 1 && span.0 != span.1 {
            return Err(out_of_range("maximumFractionDigits"));
        }
        Ok(Digits { integer, fraction, significant, increment, mode, priority, trailing_zeros })
    }

    pub fn apply(&self, mut number: Decimal) -> Decimal {
        let last_significant = |number: &Decimal, digits: i16| number.nonzero_magnitude_start() - digits + 1;
        let significant = self.significant.filter(|(_, most)| {
            let is_finer = |(_, places): Span| last_significant(&number, *most) <= -places;
            self.fraction.is_none_or(|span| is_finer(span) == (self.priority == "morePrecision"))
        });
        let (fewest, most) = significant.or(self.fraction).unwrap_or_default();
        let position =
            |number: &Decimal, digits: i16| significant.map_or(-digits, |_| last_significant(number, digits));

        let zeros = (0..4).take_while(|zeros| self.increment % 10i16.pow(zeros + 1) == 0).count() as i16;
        let increment = match self.increment / 10i16.pow(zeros as u32) {
            1 => RoundingIncrement::MultiplesOf1,
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            _ => RoundingIncrement::MultiplesOf25,
        };
        number.round_with_mode_and_increment(position(&number, most) + zeros, self.rounding_mode(), increment);
        number.absolute.trim_end();
        let padded_to = position(&number, fewest).min(0);
        number.absolute.pad_end(padded_to);
        if self.trailing_zeros == "stripIfInteger" {
            number.absolute.trim_end_if_integer();
        }
        number.absolute.trim_start();
        number.absolute.pad_start(self.integer);
        number
    }

    fn rounding_mode(&self) -> Signed {
        match self.mode {
            "ceil" => Signed::Ceil,
            "floor" => Signed::Floor,
            "halfCeil" => Signed::HalfCeil,
            "halfFloor" => Signed::HalfFloor,
            "expand" => Signed::Unsigned(Unsigned::Expand),
            "trunc" => Signed::Unsigned(Unsigned::Trunc),
            "halfTrunc" => Signed::Unsigned(Unsigned::HalfTrunc),
            "halfEven" => Signed::Unsigned(Unsigned::HalfEven),
            _ => Signed::Unsigned(Unsigned::HalfExpand),
        }
    }

    /// A service's resolved options: its own come `before` the digits and `after` them.
    pub fn resolved(&self, before: Json, after: Json) -> Json {
        let digits = json!({
            "minimumIntegerDigits": self.integer,
            "minimumFractionDigits": self.fraction.map(|span| span.0),
            "maximumFractionDigits": self.fraction.map(|span| span.1),
            "minimumSignificantDigits": self.significant.map(|span| span.0),
            "maximumSignificantDigits": self.significant.map(|span| span.1),
        });
        let rounding = json!({
            "roundingIncrement": self.increment,
            "roundingMode": self.mode,
            "roundingPriority": self.priority,
            "trailingZeroDisplay": self.trailing_zeros,
        });
        let groups = [before, digits, after, rounding];
        Json::Object(groups.iter().filter_map(Json::as_object).flatten().map(|(a, b)| (a.clone(), b.clone())).collect())
    }
}
