//! Time zones, from a bundled database and never the machine's.

use crate::{DateTimeFormat, Error, Options, Result, Service};
use icu_calendar::Gregorian;
use icu_time::zone::{UtcOffset, ZoneNameTimestamp, models::AtTime};
use icu_time::{TimeZoneInfo, ZonedDateTime};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

const NAMES_OF_UTC: [&str; 9] = ["UTC", "UCT", "GMT", "GMT0", "GMT+0", "GMT-0", "Greenwich", "Universal", "Zulu"];

pub(super) type Moment = ZonedDateTime<Gregorian, TimeZoneInfo<AtTime>>;

#[derive(Clone, Debug)]
pub struct Zone {
    pub name: String,
    rules: TimeZone,
}

impl Zone {
    pub fn utc() -> Zone {
        Zone { name: "UTC".into(), rules: TimeZone::UTC }
    }

    /// A zone that is always `minutes` ahead of UTC.
    pub fn fixed(minutes: i32) -> Option<Zone> {
        let name =
            format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60);
        Some(Zone { name, rules: TimeZone::fixed(Offset::from_seconds(minutes * 60).ok()?) })
    }

    pub fn named(name: &str) -> Result<Zone> {
        let zone = match UtcOffset::try_from_str(name) {
            Ok(offset) => Zone::fixed(offset.to_seconds() / 60),
            Err(_) => TimeZoneDatabase::bundled().get(name).ok().and_then(|rules| {
                let name = rules.iana_name()?.to_owned();
                let is_utc = NAMES_OF_UTC.contains(&name.trim_start_matches("Etc/"));
                Some(if is_utc { Zone::utc() } else { Zone { name, rules } })
            }),
        };
        zone.ok_or_else(|| Error::Range(format!("Invalid time zone specified: {name}")))
    }

    /// How many milliseconds it is ahead of UTC at an instant.
    pub fn offset(&self, millis: f64) -> f64 {
        f64::from(self.at(millis as i64).zone.offset().map_or(0, UtcOffset::to_seconds)) * 1000.0
    }

    /// Such as `Central European Summer Time`, in English.
    pub fn long_name(&self, millis: f64) -> Option<String> {
        let source = [("timeZone", self.name.as_str()), ("timeZoneName", "long")];
        let format = DateTimeFormat::new(&[], &Options { owner: "Date", source: Some(&source) }).ok()?;
        Some(format.format(millis).ok()?.into_iter().find(|part| part.kind == "timeZoneName")?.value)
    }

    pub(super) fn at(&self, millis: i64) -> Moment {
        let seconds = millis.div_euclid(1000).clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
        let offset = self.rules.to_offset(Timestamp::from_second(seconds).unwrap_or_default());
        let offset = UtcOffset::from_seconds_unchecked(offset.seconds());
        let local = ZonedDateTime::from_epoch_milliseconds_and_utc_offset(millis, offset);
        let zone = icu_time::TimeZone::from_iana_id(&self.name).with_offset(Some(offset));
        let zone = zone.with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(seconds));
        ZonedDateTime { date: local.date.to_calendar(Gregorian), time: local.time, zone }
    }
}
