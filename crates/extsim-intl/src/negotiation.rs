//! From the locales that a script asks for to the one that it gets.

use crate::{Error, Options, Result, load};
use icu_experimental::relativetime::provider::DatetimeRelativeDayLongV1;
use icu_locale::extensions::unicode::{Key, Value};
use icu_locale::{Locale, LocaleCanonicalizer, locale};

/// A language tag in its canonical form.
pub fn canonical_tag(tag: &str) -> Result<String> {
    // A language of five to eight letters, such as the popular "default", is well formed. ICU4X cannot hold one.
    let (language, rest) = tag.split_at(tag.find('-').unwrap_or(tag.len()));
    let is_long = (5..=8).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_alphabetic());
    let parsed = if is_long { format!("und{rest}").parse() } else { tag.parse() };
    let mut locale: Locale = parsed.map_err(|_| Error::Range(format!("Invalid language tag: {tag}")))?;
    if is_long {
        return Ok(locale.to_string().replacen("und", &language.to_ascii_lowercase(), 1));
    }
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    Ok(locale.to_string())
}

/// The locale, if there is data for its language.
fn available(tag: &str) -> Option<Locale> {
    let locale = tag.parse::<Locale>().ok().filter(|locale| !locale.id.language.is_unknown())?;
    let found = load::<DatetimeRelativeDayLongV1>(&locale, "").ok()?.metadata.locale;
    found.is_none_or(|found| !found.is_unknown()).then_some(locale)
}

pub fn supported_locales(locales: &[String], options: &Options) -> Result<Vec<String>> {
    check_matcher(options)?;
    Ok(locales.iter().filter(|tag| available(tag).is_some()).cloned().collect())
}

pub(crate) struct Negotiated {
    /// What to format with.
    pub locale: Locale,
    /// What `resolvedOptions` says: it has no keyword that an option replaced or added.
    reported: Locale,
}

impl Negotiated {
    /// `keys` are the Unicode keywords that matter to the service.
    pub fn new(locales: &[String], options: &Options, keys: &[&str]) -> Result<Negotiated> {
        check_matcher(options)?;
        let asked = locales.iter().find_map(|tag| available(tag)).unwrap_or(locale!("en-US"));
        let mut locale = Locale::from(asked.id);
        locale.extensions.unicode.keywords = asked.extensions.unicode.keywords;
        locale.extensions.unicode.keywords.retain_by_key(|key| keys.contains(&key.as_str()));
        Ok(Negotiated { reported: locale.clone(), locale })
    }

    pub fn tag(&self) -> String {
        self.reported.to_string()
    }

    pub fn keyword(&self, key: &str) -> Option<String> {
        keyword(&self.locale, key)
    }

    /// Lets the option `name`, if it has a value, replace a keyword.
    pub fn prefer(&mut self, key: &str, name: &str, value: Option<&str>) -> Result<()> {
        let before = self.keyword(key);
        set_keyword(&mut self.locale, key, name, value)?;
        if self.keyword(key) != before {
            self.reported.extensions.unicode.keywords.retain_by_key(|other| other.as_str() != key);
        }
        Ok(())
    }

    /// As [`prefer`](Self::prefer), for an option that may be any keyword's value.
    pub fn read(&mut self, options: &Options, key: &str, name: &str) -> Result<()> {
        self.prefer(key, name, options.text(name)?.as_deref())
    }
}

fn check_matcher(options: &Options) -> Result<()> {
    let matcher = options.text("localeMatcher")?.filter(|matcher| matcher != "best fit");
    matcher.map_or(Ok(()), |matcher| options.check("localeMatcher", &matcher, "lookup").map(drop))
}

/// `true` is the empty string.
pub(crate) fn keyword(locale: &Locale, key: &str) -> Option<String> {
    locale.extensions.unicode.keywords.get(&key.parse().ok()?).map(Value::to_string)
}

pub(crate) fn set_keyword(locale: &mut Locale, key: &str, name: &str, value: Option<&str>) -> Result<()> {
    let Some(value) = value else { return Ok(()) };
    let parsed = value.parse::<Value>().ok().filter(|_| value.split('-').all(|subtag| subtag.len() >= 3));
    let parsed = parsed.ok_or_else(|| Error::Range(format!("Invalid {name} : {value}")))?;
    locale.extensions.unicode.keywords.set(key.parse::<Key>().expect("a key is two letters"), parsed);
    Ok(())
}
