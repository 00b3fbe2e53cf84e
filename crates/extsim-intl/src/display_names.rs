//! `Intl.DisplayNames`.

use crate::negotiation::Negotiated;
use crate::number::{currency_symbol, is_currency};
use crate::{Error, Options, Result, Service, canonical_tag, load};
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::displaynames::multi::{
    LanguageDisplayNames, LocaleDisplayNamesFormatter, RegionDisplayNames, ScriptDisplayNames,
};
use icu_experimental::displaynames::{DisplayNamesOptions, LanguageDisplay, Style};
use icu_locale::{LanguageIdentifier, Locale};
use serde_json::{Value as Json, json};

const INVALID: &str = "invalid_argument";

pub struct DisplayNames {
    negotiated: Negotiated,
    style: &'static str,
    kind: &'static str,
    fallback: &'static str,
    language_display: &'static str,
}

impl Service for DisplayNames {
    fn new(locales: &[String], options: &Options) -> Result<DisplayNames> {
        let negotiated = Negotiated::new(locales, options, &[])?;
        let style = options.choice("style", "long short narrow")?;
        let kind = match options.word("type", "language region script currency calendar dateTimeField")? {
            None => return Err(Error::Type(INVALID.into())),
            Some(kind @ ("calendar" | "dateTimeField")) => return Err(options.unsupported(&format!("type \"{kind}\""))),
            Some(kind) => kind,
        };
        let fallback = options.choice("fallback", "code none")?;
        let language_display = options.choice("languageDisplay", "dialect standard")?;
        Ok(DisplayNames { negotiated, style, kind, fallback, language_display })
    }

    fn resolved(&self) -> Json {
        json!({
            "locale": self.negotiated.tag(),
            "style": self.style,
            "type": self.kind,
            "fallback": self.fallback,
            "languageDisplay": (self.kind == "language").then_some(self.language_display),
        })
    }
}

impl DisplayNames {
    pub fn of(&self, code: &str) -> Result<Option<String>> {
        Ok(self.name(code)?.or_else(|| (self.fallback == "code").then(|| code.into())))
    }

    fn name(&self, code: &str) -> Result<Option<String>> {
        let invalid = || Error::Range(INVALID.into());
        let locale = &self.negotiated.locale;
        let mut options = DisplayNamesOptions::default();
        options.style = (self.style != "long").then_some(Style::Short);
        if self.language_display == "standard" {
            options.language_display = LanguageDisplay::Standard;
        }
        Ok(match self.kind {
            "region" => {
                let (names, region) = (RegionDisplayNames::try_new(locale.into(), options)?, code.parse());
                // V8 finds no name for a region in small letters.
                names.of(region.map_err(|_| invalid())?).filter(|_| code == code.to_ascii_uppercase()).map(Into::into)
            }
            "script" => {
                let names = ScriptDisplayNames::try_new(locale.into(), options)?;
                names.of(code.parse().map_err(|_| invalid())?).map(Into::into)
            }
            "language" => {
                let tag = canonical_tag(code).map_err(|_| invalid())?;
                let language: LanguageIdentifier = tag.parse().map_err(|_| invalid())?;
                let is_known = LanguageDisplayNames::try_new(locale.into(), options)?.of(language.language).is_some();
                let names = LocaleDisplayNamesFormatter::try_new(locale.into(), options)?;
                is_known.then(|| names.of(&Locale::from(language)).into())
            }
            _ if !is_currency(code) => return Err(invalid()),
            _ => match (self.style, code.to_ascii_uppercase()) {
                ("long", code) => {
                    load::<CurrencyDisplaynameV1>(locale, &code).ok().map(|it| it.payload.get().to_string())
                }
                ("short", code) => currency_symbol(locale, &code, "symbol"),
                (_, code) => currency_symbol(locale, &code, "narrowSymbol"),
            },
        })
    }
}
