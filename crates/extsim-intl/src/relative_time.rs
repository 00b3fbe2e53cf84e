//! `Intl.RelativeTimeFormat`.

use crate::negotiation::Negotiated;
use crate::number::{Digits, numbering_system};
use crate::parts::{LITERAL, NUMBER, Part, collect, fill};
use crate::{Error, Number, Options, Result, Service, load};
use icu_decimal::DecimalFormatter;
use icu_experimental::relativetime::provider::*;
use icu_locale::Locale;
use icu_plurals::PluralRules;
use icu_provider::prelude::*;
use serde_json::{Value as Json, json};

type Patterns = DataPayload<DatetimeRelativeDayLongV1>;
type Load = fn(&Locale) -> Result<Patterns>;

const STYLES: &str = "long short narrow";

/// Each unit's patterns, in the order of [`STYLES`].
const UNITS: [(&str, [Load; 3]); 8] = [
    (
        "second",
        [
            patterns::<DatetimeRelativeSecondLongV1>,
            patterns::<DatetimeRelativeSecondShortV1>,
            patterns::<DatetimeRelativeSecondNarrowV1>,
        ],
    ),
    (
        "minute",
        [
            patterns::<DatetimeRelativeMinuteLongV1>,
            patterns::<DatetimeRelativeMinuteShortV1>,
            patterns::<DatetimeRelativeMinuteNarrowV1>,
        ],
    ),
    (
        "hour",
        [
            patterns::<DatetimeRelativeHourLongV1>,
            patterns::<DatetimeRelativeHourShortV1>,
            patterns::<DatetimeRelativeHourNarrowV1>,
        ],
    ),
    (
        "day",
        [
            patterns::<DatetimeRelativeDayLongV1>,
            patterns::<DatetimeRelativeDayShortV1>,
            patterns::<DatetimeRelativeDayNarrowV1>,
        ],
    ),
    (
        "week",
        [
            patterns::<DatetimeRelativeWeekLongV1>,
            patterns::<DatetimeRelativeWeekShortV1>,
            patterns::<DatetimeRelativeWeekNarrowV1>,
        ],
    ),
    (
        "month",
        [
            patterns::<DatetimeRelativeMonthLongV1>,
            patterns::<DatetimeRelativeMonthShortV1>,
            patterns::<DatetimeRelativeMonthNarrowV1>,
        ],
    ),
    (
        "quarter",
        [
            patterns::<DatetimeRelativeQuarterLongV1>,
            patterns::<DatetimeRelativeQuarterShortV1>,
            patterns::<DatetimeRelativeQuarterNarrowV1>,
        ],
    ),
    (
        "year",
        [
            patterns::<DatetimeRelativeYearLongV1>,
            patterns::<DatetimeRelativeYearShortV1>,
            patterns::<DatetimeRelativeYearNarrowV1>,
        ],
    ),
];

fn patterns<M: DataMarker<DataStruct = RelativeTimePatternData<'static>>>(locale: &Locale) -> Result<Patterns>
where
    icu_experimental::provider::Baked: DataProvider<M>,
{
    Ok(load::<M>(locale, "")?.payload.cast())
}

pub struct RelativeTimeFormat {
    negotiated: Negotiated,
    numbering_system: String,
    style: &'static str,
    numeric: &'static str,
    digits: Digits,
    decimal: DecimalFormatter,
    plurals: PluralRules,
}

impl Service for RelativeTimeFormat {
    fn new(locales: &[String], options: &Options) -> Result<RelativeTimeFormat> {
        let mut negotiated = Negotiated::new(locales, options, &["nu"])?;
        negotiated.read(options, "nu", "numberingSystem")?;
        Ok(RelativeTimeFormat {
            numbering_system: numbering_system(&negotiated)?,
            style: options.choice("style", STYLES)?,
            numeric: options.choice("numeric", "always auto")?,
            digits: Digits::read(&Options::none(options.owner), (0, 3), false)?,
            decimal: DecimalFormatter::try_new((&negotiated.locale).into(), Default::default())?,
            plurals: PluralRules::try_new_cardinal((&negotiated.locale).into())?,
            negotiated,
        })
    }

    fn resolved(&self) -> Json {
        json!({
            "locale": self.negotiated.tag(),
            "style": self.style,
            "numeric": self.numeric,
            "numberingSystem": self.numbering_system,
        })
    }
}

impl RelativeTimeFormat {
    /// The parts, and the unit in the singular. Errors name `method`.
    pub fn format(&self, amount: f64, unit: &str, method: &str) -> Result<(Vec<Part>, &'static str)> {
        let method = format!("Intl.RelativeTimeFormat.prototype.{method}()");
        let size = Number::from(amount.abs()).finite();
        let size = size.ok_or_else(|| Error::Range(format!("Value need to be finite number for {method}")))?;
        let known = UNITS.iter().find(|(name, _)| *name == unit.strip_suffix('s').unwrap_or(unit));
        let (unit, styles) =
            known.ok_or_else(|| Error::Range(format!("Invalid unit argument for {method} '{unit}'")))?;
        let style = STYLES.split(' ').position(|style| style == self.style).unwrap_or_default();
        let patterns = styles[style](&self.negotiated.locale)?;
        let patterns = patterns.get();
        if self.numeric == "auto"
            && f64::from(amount as i8) == amount
            && let Some(phrase) = patterns.get_relative(amount as i8)
        {
            return Ok((vec![Part::new(LITERAL, phrase)], unit));
        }
        let size = self.digits.apply(size);
        let tense = if amount.is_sign_negative() { &patterns.past } else { &patterns.future };
        let pattern = tense.get((&size).into(), &self.plurals).interpolate([NUMBER]).to_string();
        Ok((fill(&pattern, LITERAL, &[(NUMBER, &collect(&self.decimal.format(&size)))]), unit))
    }
}
