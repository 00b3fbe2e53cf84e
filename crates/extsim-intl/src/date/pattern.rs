//! From the fields that a script asks for to a pattern such as `M/d/y`.
//!
//! ICU4X has patterns only for sensible sets of fields at three lengths. So this takes the nearest one, drops the
//! fields that were not asked for, and gives the others their widths.

use super::zone::Zone;
use crate::{Error, Result};
use icu_calendar::Gregorian;
use icu_datetime::FixedCalendarDateTimeFormatter;
use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder, ZoneStyle};
use icu_datetime::options::{Length, SubsecondDigits, TimePrecision, YearStyle};
use icu_locale::Locale;

/// Each option for a field, the letters that stand for it in a pattern, and its values from narrowest to widest.
pub(super) const FIELDS: [(&str, &str, &str); 10] = [
    ("weekday", "Eec", "narrow short long"),
    ("era", "G", "narrow short long"),
    ("year", "y", "numeric 2-digit"),
    ("month", "ML", "numeric 2-digit narrow short long"),
    ("day", "d", "numeric 2-digit"),
    ("dayPeriod", "", "narrow short long"),
    ("hour", "hHKk", "numeric 2-digit"),
    ("minute", "m", "numeric 2-digit"),
    ("second", "s", "numeric 2-digit"),
    ("timeZoneName", "", "short long shortOffset longOffset shortGeneric longGeneric"),
];

/// The languages that pad the day and month in their short style, but not when asked for numeric fields.
const UNPADDED: &str = "am be cs cy da de dz et fy gd gl id ja ka lb ms mt nb nl nn no rm si so sw te tg ug yi za";
/// Those that do the opposite.
const PADDED: &str = "as ff ga ha ky ne ps qu sg tr zu";

/// Late enough for a year to be written without its era or century.
const SAMPLE_MILLIS: i64 = 1_700_000_000_000;

#[derive(Clone, PartialEq)]
enum Token {
    Field(char, usize),
    Text(char),
}

#[derive(Clone, Default)]
pub(super) struct Pattern(Vec<Token>);

/// What was asked for.
#[derive(Default)]
pub(super) struct Request {
    pub fields: Vec<(&'static str, &'static str)>,
    pub fraction_digits: Option<u8>,
    pub date_style: Option<&'static str>,
    pub time_style: Option<&'static str>,
}

fn field_name(letter: char) -> Option<&'static str> {
    FIELDS.iter().find(|(_, letters, _)| letters.contains(letter)).map(|(name, ..)| *name)
}

impl Request {
    pub fn get(&self, name: &str) -> Option<&'static str> {
        self.fields.iter().find(|(field, _)| *field == name).map(|(_, width)| *width)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn pattern(&self, locale: &Locale) -> Result<Pattern> {
        let (date_fields, time) = (self.date_fields(), self.time());
        let has_time = time.time_precision.is_some() || time.zone_style.is_some();
        let length = match self.date_style.or(self.get("month")) {
            Some("full" | "long") => Length::Long,
            Some("short") if self.date_style.is_some() => Length::Short,
            Some("medium" | "short" | "narrow") => Length::Medium,
            _ => Length::Short,
        };
        let mut pattern = match date_fields {
            None => Pattern::of(locale, time)?,
            Some(DateFields::E) if self.shares_pattern_with_weekday(locale)? => {
                let mut both = time;
                both.date_fields = date_fields;
                Pattern::of(locale, both)?
            }
            Some(fields) if has_time => {
                glue(locale, length, self.date(locale, fields, length)?, Pattern::of(locale, time)?)?
            }
            Some(fields) => self.date(locale, fields, length)?,
        };
        if self.date_style.or(self.time_style).is_none() {
            self.drop_unasked(&mut pattern);
            self.set_widths(&mut pattern, locale)?;
        }
        Ok(pattern)
    }

    /// A weekday and a time have a pattern of their own, but ICU4X's for a bare hour always has 12 hours.
    fn shares_pattern_with_weekday(&self, locale: &Locale) -> Result<bool> {
        Ok(match self.time().time_precision {
            Some(TimePrecision::Hour) => has_12_hours(locale)?,
            precision => precision.is_some(),
        })
    }

    fn date_fields(&self) -> Option<DateFields> {
        if let Some(style) = self.date_style {
            return Some(if style == "full" { DateFields::YMDE } else { DateFields::YMD });
        }
        let has_year = self.has("year") || self.has("era");
        Some(match (has_year, self.has("month"), self.has("day"), self.has("weekday")) {
            (false, false, false, false) => return None,
            (false, false, false, true) => DateFields::E,
            (false, false, true, false) => DateFields::D,
            (false, false, true, true) => DateFields::DE,
            (false, true, false, false) => DateFields::M,
            (false, true, true, false) => DateFields::MD,
            (false, true, _, true) => DateFields::MDE,
            (true, false, false, false) => DateFields::Y,
            (true, true, false, false) => DateFields::YM,
            (true, _, true, false) => DateFields::YMD,
            (true, _, _, true) => DateFields::YMDE,
        })
    }

    fn date(&self, locale: &Locale, fields: DateFields, length: Length) -> Result<Pattern> {
        let year_style = match self.has("era") {
            true => Some(YearStyle::WithEra),
            false => self.has("year").then_some(YearStyle::Full),
        };
        let pattern = Pattern::of(locale, date_builder(fields, length, year_style))?;
        // Where the medium length writes the month as a number, its name is found only in the long one.
        if self.date_style.is_none() && length == Length::Medium && pattern.width("month").is_some_and(|it| it < 3) {
            return Pattern::of(locale, date_builder(fields, Length::Long, year_style));
        }
        Ok(pattern)
    }

    fn time(&self) -> FieldSetBuilder {
        let mut builder = FieldSetBuilder::new();
        builder.time_precision = match (self.time_style, self.fraction_digits.and_then(SubsecondDigits::try_from_int)) {
            (Some("short"), _) => Some(TimePrecision::Minute),
            (Some(_), _) => Some(TimePrecision::Second),
            (_, Some(digits)) => Some(TimePrecision::Subsecond(digits)),
            _ if self.has("second") => Some(TimePrecision::Second),
            _ if self.has("minute") => Some(TimePrecision::Minute),
            _ => self.has("hour").then_some(TimePrecision::Hour),
        };
        builder.zone_style = match (self.time_style, self.get("timeZoneName")) {
            (Some("full"), _) | (_, Some("long")) => Some(ZoneStyle::SpecificLong),
            (Some("long"), _) | (_, Some("short")) => Some(ZoneStyle::SpecificShort),
            (_, Some("shortOffset")) => Some(ZoneStyle::LocalizedOffsetShort),
            (_, Some("longOffset")) => Some(ZoneStyle::LocalizedOffsetLong),
            (_, Some("shortGeneric")) => Some(ZoneStyle::GenericShort),
            (_, Some(_)) => Some(ZoneStyle::GenericLong),
            _ => None,
        };
        builder
    }

    /// Each field goes with the text after it, or the last with the text before it.
    fn drop_unasked(&self, Pattern(tokens): &mut Pattern) {
        let is_field = |token: &Token| matches!(token, Token::Field(..));
        let is_unasked = |token: &Token| match *token {
            Token::Field('a' | 'b' | 'B', _) => !self.has("hour"),
            Token::Field('s', _) if self.fraction_digits.is_some() => false,
            Token::Field(letter, _) => field_name(letter).is_some_and(|name| !self.has(name)),
            Token::Text(_) => false,
        };
        while let Some(at) = tokens.iter().position(is_unasked) {
            match tokens[at + 1..].iter().position(is_field) {
                Some(gap) => drop(tokens.drain(at..=at + gap)),
                None => tokens.truncate(tokens[..at].iter().rposition(is_field).map_or(0, |last| last + 1)),
            }
        }
    }

    fn set_widths(&self, pattern: &mut Pattern, locale: &Locale) -> Result<()> {
        let is_among = |languages: &str| languages.split(' ').any(|language| language == locale.id.language.as_str());
        let is_alone = pattern.0.iter().filter(|token| matches!(token, Token::Field(..))).count() == 1;
        // ICU keeps a locale's padded hour only while the request is exactly one that it has a pattern for.
        let drops_hour_padding = self.get("hour") == Some("numeric")
            && self.get("minute") == Some("2-digit")
            && !has_12_hours(&locale.id.clone().into())?;
        let has_named_month = matches!(self.get("month"), Some("narrow" | "short" | "long"));
        for token in &mut pattern.0 {
            let Token::Field(letter, width) = token else { continue };
            let Some((name, asked)) = field_name(*letter).and_then(|name| Some((name, self.get(name)?))) else {
                continue;
            };
            *width = match (name, asked) {
                ("minute" | "second", _) => 2 - usize::from(is_alone),
                (_, "2-digit") => 2,
                ("hour", _) if drops_hour_padding => 1,
                ("hour", _) => *width,
                ("year", _) => 1,
                (_, "numeric") if is_among(UNPADDED) || is_alone || has_named_month || *width > 2 => 1,
                (_, "numeric") if is_among(PADDED) => 2,
                (_, "numeric") => *width,
                // The month is a number with a word after it, as in Japanese.
                ("month", _) if *width < 3 => *width,
                (_, "short") => 3,
                (_, "long") => 4,
                _ => 5,
            };
        }
        Ok(())
    }
}

fn date_builder(fields: DateFields, length: Length, year_style: Option<YearStyle>) -> FieldSetBuilder {
    let mut builder = FieldSetBuilder::new();
    (builder.date_fields, builder.length, builder.year_style) = (Some(fields), Some(length), year_style);
    builder
}

fn minutes(mut builder: FieldSetBuilder) -> FieldSetBuilder {
    builder.time_precision = Some(TimePrecision::Minute);
    builder
}

fn has_12_hours(locale: &Locale) -> Result<bool> {
    Ok(Pattern::of(locale, minutes(FieldSetBuilder::new()))?.has_12_hours() == Some(true))
}

/// Joins a date and a time as the locale joins a whole date of this length and a time.
fn glue(locale: &Locale, length: Length, date: Pattern, time: Pattern) -> Result<Pattern> {
    let (whole_date, some_time) = (date_builder(DateFields::YMD, length, None), minutes(FieldSetBuilder::new()));
    let Pattern(mut tokens) = Pattern::of(locale, minutes(whole_date.clone()))?;
    let mut places = Vec::new();
    for (sample, Pattern(wanted)) in [(whole_date, date), (some_time, time)] {
        let Pattern(sample) = Pattern::of(locale, sample)?;
        let start = tokens.windows(sample.len()).position(|window| window == sample).ok_or_else(no_pattern)?;
        places.push((start..start + sample.len(), wanted));
    }
    places.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    for (place, wanted) in places {
        tokens.splice(place, wanted);
    }
    Ok(Pattern(tokens))
}

pub(super) fn no_pattern() -> Error {
    Error::Unsupported("Intl.DateTimeFormat with these fields in this locale".into())
}

impl Pattern {
    fn of(locale: &Locale, builder: FieldSetBuilder) -> Result<Pattern> {
        let fields = builder.build_composite().map_err(|_| no_pattern())?;
        let formatter = FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(locale.into(), fields);
        let text = formatter.map_err(|_| no_pattern())?.format(&Zone::utc().at(SAMPLE_MILLIS)).pattern().to_string();
        let (mut tokens, mut is_quoted, mut previous) = (Vec::new(), false, ' ');
        for character in text.chars() {
            match (character, tokens.last_mut()) {
                ('\'', _) => {
                    is_quoted = !is_quoted;
                    tokens.extend((previous == '\'').then_some(Token::Text('\'')));
                }
                _ if is_quoted || !character.is_ascii_alphabetic() => tokens.push(Token::Text(character)),
                (_, Some(Token::Field(letter, width))) if *letter == character => *width += 1,
                _ => tokens.push(Token::Field(character, 1)),
            }
            previous = character;
        }
        Ok(Pattern(tokens))
    }

    fn field(&self, name: &str) -> Option<(char, usize)> {
        self.0.iter().find_map(|token| match *token {
            Token::Field(letter, width) if field_name(letter) == Some(name) => Some((letter, width)),
            _ => None,
        })
    }

    pub fn width(&self, name: &str) -> Option<usize> {
        self.field(name).map(|(_, width)| width)
    }

    /// `None` if it has no hour.
    pub fn has_12_hours(&self) -> Option<bool> {
        self.field("hour").map(|(letter, _)| matches!(letter, 'h' | 'K'))
    }

    /// In the syntax that ICU4X reads.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut is_quoted = false;
        for token in &self.0 {
            let needs_quotes = matches!(token, Token::Text(letter) if letter.is_ascii_alphabetic());
            if *token != Token::Text('\'') && std::mem::replace(&mut is_quoted, needs_quotes) != needs_quotes {
                text.push('\'');
            }
            match *token {
                Token::Field(letter, width) => text.extend(std::iter::repeat_n(letter, width)),
                Token::Text('\'') => text.push_str("''"),
                Token::Text(character) => text.push(character),
            }
        }
        text + if is_quoted { "'" } else { "" }
    }
}
