//! `Intl.Locale`.

use crate::negotiation::{keyword, set_keyword};
use crate::{Error, Options, Result, canonical_tag};
use icu_calendar::week::WeekInformation;
use icu_locale::subtags::Variants;
use icu_locale::{LocaleDirectionality, LocaleExpander};
use serde_json::{Value as Json, json};
use std::fmt;
use std::str::FromStr;

/// The options and properties that stand for a Unicode keyword, and the values that each allows if they are few.
const KEYWORDS: [(&str, &str, Option<&str>); 6] = [
    ("calendar", "ca", None),
    ("collation", "co", None),
    ("firstDayOfWeek", "fw", None),
    ("hourCycle", "hc", Some("h11 h12 h23 h24")),
    ("caseFirst", "kf", Some("upper lower false")),
    ("numberingSystem", "nu", None),
];

const WEEKDAYS: [&str; 8] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

#[derive(Clone)]
pub struct Locale(icu_locale::Locale);

fn parse<T: FromStr>(text: &str) -> Result<T> {
    text.parse().map_err(|_| Error::Range("Incorrect locale information provided".into()))
}

impl Locale {
    pub const PROPERTIES: &str = "baseName calendar caseFirst collation firstDayOfWeek hourCycle language \
                                  numberingSystem numeric region script variants";

    pub fn new(tag: &str, options: &Options) -> Result<Locale> {
        let mut locale: icu_locale::Locale = parse(tag)?;
        if let Some(language) = options.text("language")? {
            locale.id.language = parse(&language)?;
        }
        locale.id.script = options.text("script")?.as_deref().map(parse).transpose()?.or(locale.id.script);
        locale.id.region = options.text("region")?.as_deref().map(parse).transpose()?.or(locale.id.region);
        if let Some(variants) = options.text("variants")? {
            let mut variants = variants.split('-').map(parse).collect::<Result<Vec<_>>>()?;
            variants.sort();
            variants.dedup();
            locale.id.variants = Variants::from_vec_unchecked(variants);
        }
        for (name, key, allowed) in KEYWORDS {
            let Some(text) = options.text(name)? else { continue };
            allowed.map(|allowed| options.check(name, &text, allowed)).transpose()?;
            let weekday = text.parse().ok().filter(|_| key == "fw").and_then(|day: usize| WEEKDAYS.get(day).copied());
            set_keyword(&mut locale, key, name, Some(weekday.unwrap_or(&text)))?;
        }
        set_keyword(&mut locale, "kn", "numeric", options.flag("numeric")?.map(|flag| flag.to_string()).as_deref())?;
        parse(&canonical_tag(&locale.to_string())?).map(Locale)
    }

    /// One of [`PROPERTIES`](Self::PROPERTIES). `null` stands for `undefined`.
    pub fn property(&self, name: &str) -> Json {
        let id = &self.0.id;
        match name {
            "baseName" => id.to_string().into(),
            "language" => id.language.as_str().into(),
            "script" => id.script.map(|script| script.to_string()).into(),
            "region" => id.region.map(|region| region.to_string()).into(),
            "variants" => (!id.variants.is_empty()).then(|| id.variants.to_string()).into(),
            "numeric" => keyword(&self.0, "kn").is_some_and(|value| value.is_empty()).into(),
            _ => KEYWORDS.iter().find(|row| row.0 == name).and_then(|(_, key, _)| keyword(&self.0, key)).into(),
        }
    }

    #[must_use]
    pub fn maximize(&self) -> Locale {
        let mut locale = self.clone();
        LocaleExpander::new_extended().maximize(&mut locale.0.id);
        locale
    }

    #[must_use]
    pub fn minimize(&self) -> Locale {
        let mut locale = self.clone();
        LocaleExpander::new_extended().minimize(&mut locale.0.id);
        locale
    }

    pub fn text_info(&self) -> Json {
        let is_right_to_left = LocaleDirectionality::new_extended().is_right_to_left(&self.0.id);
        json!({ "direction": if is_right_to_left { "rtl" } else { "ltr" } })
    }

    pub fn week_info(&self) -> Result<Json> {
        let week = WeekInformation::try_new((&self.0).into())?;
        let mut weekend: Vec<_> = week.weekend().map(|day| day as u8).collect();
        weekend.sort_unstable();
        Ok(json!({ "firstDay": week.first_weekday as u8, "weekend": weekend }))
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
