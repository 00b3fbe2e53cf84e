use extsim_intl::Zone;
use extsim_realm::LocalZone;
use std::str::FromStr;

/// A time zone from the bundled database. It parses from an IANA name such as `Europe/Berlin`, or from `+05:30`.
#[derive(Clone, Debug)]
pub struct TimeZone(pub(super) Zone);

impl FromStr for TimeZone {
    type Err = String;

    fn from_str(name: &str) -> Result<TimeZone, String> {
        Zone::named(name).map(TimeZone).map_err(|_| format!("{name:?} is not a time zone, such as \"Europe/Berlin\""))
    }
}

impl LocalZone for TimeZone {
    fn offset(&self, millis: f64) -> f64 {
        self.0.offset(millis)
    }

    fn long_name(&self, millis: f64) -> String {
        self.0.long_name(millis).unwrap_or_else(|| self.0.name.clone())
    }
}
