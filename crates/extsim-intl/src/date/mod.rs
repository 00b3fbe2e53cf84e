//! `Intl.DateTimeFormat`, in the Gregorian calendar.

mod pattern;
mod zone;

use crate::negotiation::Negotiated;
use crate::number::numbering_system;
use crate::parts::{Collector, Part};
use crate::{Error, Options, Result, Service};
use icu_calendar::Gregorian;
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use pattern::{FIELDS, Pattern, Request, no_pattern};
use serde_json::{Value as Json, json};
use writeable::TryWriteable;
pub use zone::Zone;

const DATE: [&str; 4] = ["weekday", "year", "month", "day"];
const TIME: [&str; 3] = ["hour", "minute", "second"];
const STYLES: &str = "full long medium short";
const MAX_MILLIS: f64 = 8.64e15;

/// What a caller shows when the options name no field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The constructor: a date, unless there is any field.
    Any,
    /// `toLocaleString`: a date and a time, unless there is any field.
    Both,
    /// `toLocaleDateString`.
    Date,
    /// `toLocaleTimeString`.
    Time,
}

pub struct DateTimeFormat {
    resolved: Json,
    zone: Zone,
    pattern: DateTimePattern,
    names: FixedCalendarDateTimeNames<Gregorian, CompositeFieldSet>,
}

impl Service for DateTimeFormat {
    fn new(locales: &[String], options: &Options) -> Result<DateTimeFormat> {
        DateTimeFormat::wanting(Wanted::Any, 0, locales, options)
    }

    fn resolved(&self) -> Json {
        self.resolved.clone()
    }
}

impl DateTimeFormat {
    /// The default time zone is `minutes_ahead` of UTC.
    pub fn wanting(wanted: Wanted, minutes_ahead: i32, locales: &[String], options: &Options) -> Result<Self> {
        let negotiated = negotiate(locales, options)?;
        let zone = match options.text("timeZone")? {
            Some(name) => Zone::named(&name)?,
            None => Zone::fixed(minutes_ahead).filter(|_| minutes_ahead != 0).unwrap_or_else(Zone::utc),
        };
        let request = read_request(wanted, options)?;
        let chosen = request.pattern(&negotiated.locale)?;
        let pattern: DateTimePattern = chosen.text().parse().map_err(|_| no_pattern())?;
        let mut names = FixedCalendarDateTimeNames::try_new((&negotiated.locale).into())?;
        names.include_for_pattern(&pattern).map_err(|_| no_pattern())?;
        Ok(DateTimeFormat { resolved: resolve(&negotiated, &zone, &request, &chosen)?, zone, pattern, names })
    }

    pub fn format(&self, millis: f64) -> Result<Vec<Part>> {
        if !(-MAX_MILLIS..=MAX_MILLIS).contains(&millis) {
            return Err(Error::Range("Invalid time value".into()));
        }
        let mut collector = Collector::default();
        let formatted = self.names.with_pattern_unchecked(&self.pattern).format(&self.zone.at(millis as i64));
        match formatted.try_write_to_parts(&mut collector) {
            // V8 writes a plain space before AM and PM, where CLDR has a narrow one.
            Ok(Ok(())) => {
                Ok(collector.parts.iter().map(|it| Part::new(it.kind, it.value.replace('\u{202f}', " "))).collect())
            }
            _ => Err(no_pattern()),
        }
    }
}

fn negotiate(locales: &[String], options: &Options) -> Result<Negotiated> {
    let mut negotiated = Negotiated::new(locales, options, &["ca", "hc", "nu"])?;
    negotiated.read(options, "ca", "calendar")?;
    negotiated.read(options, "nu", "numberingSystem")?;
    let hour12 = options.flag("hour12")?.map(|hour12| if hour12 { "h12" } else { "h23" });
    let cycle = options.word("hourCycle", "h11 h12 h23 h24")?;
    // Chromium shows midnight as 12 or 0 whichever cycle is named.
    let keyword = negotiated.keyword("hc");
    let cycle =
        hour12.or(cycle).or(keyword.as_deref()).map(|cycle| if matches!(cycle, "h11" | "h12") { "h12" } else { "h23" });
    negotiated.prefer("hc", "hourCycle", cycle)?;
    let usual = match negotiated.locale.id.language.as_str() {
        "th" => "buddhist",
        "fa" | "ps" => "persian",
        _ => "gregory",
    };
    match negotiated.keyword("ca").as_deref().unwrap_or(usual) {
        "gregory" => Ok(negotiated),
        other => Err(options.unsupported(&format!("the calendar \"{other}\""))),
    }
}

fn read_request(wanted: Wanted, options: &Options) -> Result<Request> {
    let mut request = Request::default();
    for (name, _, widths) in FIELDS {
        request.fields.extend(options.word(name, widths)?.map(|width| (name, width)));
    }
    request.fraction_digits = options.integer("fractionalSecondDigits", 1..=3)?.map(|digits| digits as u8);
    (request.date_style, request.time_style) = (options.word("dateStyle", STYLES)?, options.word("timeStyle", STYLES)?);
    if request.has("dayPeriod") {
        return Err(options.unsupported("dayPeriod"));
    }
    if request.date_style.or(request.time_style).is_some() {
        let misplaced = match wanted {
            _ if !request.fields.is_empty() || request.fraction_digits.is_some() => "option",
            Wanted::Date if request.time_style.is_some() => "timeStyle",
            Wanted::Time if request.date_style.is_some() => "dateStyle",
            _ => return Ok(request),
        };
        return Err(Error::Type(format!("Invalid option : {misplaced}")));
    }
    let has_date = DATE.iter().any(|name| request.has(name));
    let has_time = TIME.iter().any(|name| request.has(name)) || request.fraction_digits.is_some();
    let added = match wanted {
        Wanted::Date if !has_date => DATE[1..].to_vec(),
        Wanted::Time if !has_time => TIME.to_vec(),
        Wanted::Any if !has_date && !has_time => DATE[1..].to_vec(),
        Wanted::Both if !has_date && !has_time => [&DATE[1..], &TIME].concat(),
        _ => Vec::new(),
    };
    request.fields.extend(added.into_iter().map(|name| (name, "numeric")));
    Ok(request)
}

fn resolve(negotiated: &Negotiated, zone: &Zone, request: &Request, pattern: &Pattern) -> Result<Json> {
    let mut resolved = json!({
        "locale": negotiated.tag(),
        "calendar": "gregory",
        "numberingSystem": numbering_system(negotiated)?,
        "timeZone": zone.name,
        "hourCycle": pattern.has_12_hours().map(|has_12| if has_12 { "h12" } else { "h23" }),
        "hour12": pattern.has_12_hours(),
    });
    for (name, ..) in FIELDS {
        let is_padded = |width| width == "numeric" && pattern.width(name) == Some(2);
        resolved[name] = request.get(name).map(|width| if is_padded(width) { "2-digit" } else { width }).into();
        if name == "second" {
            resolved["fractionalSecondDigits"] = request.fraction_digits.into();
        }
    }
    resolved["dateStyle"] = request.date_style.into();
    resolved["timeStyle"] = request.time_style.into();
    Ok(resolved)
}
