//! `Intl.Collator`, and changing case.

use crate::negotiation::Negotiated;
use crate::{Options, Result, Service};
use icu_casemap::CaseMapper;
use icu_collator::CollatorBorrowed;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::CollationCaseFirst;
use icu_locale::{LanguageIdentifier, Locale};
use serde_json::{Value as Json, json};
use std::cmp::Ordering;

pub struct Collator {
    resolved: Json,
    collator: CollatorBorrowed<'static>,
}

impl Service for Collator {
    fn new(locales: &[String], options: &Options) -> Result<Collator> {
        let usage = options.choice("usage", "sort search")?;
        let mut negotiated = Negotiated::new(locales, options, &["co", "kf", "kn"])?;
        // ICU4X has no tailorings for search. English needs none.
        if usage == "search" && negotiated.locale.id.language.as_str() != "en" {
            return Err(options.unsupported("usage \"search\" outside English"));
        }
        negotiated.read(options, "co", "collation")?;
        negotiated.prefer("kn", "numeric", options.flag("numeric")?.map(|flag| flag.to_string()).as_deref())?;
        negotiated.prefer("kf", "caseFirst", options.word("caseFirst", "upper lower false")?)?;
        let sensitivity = options.choice("sensitivity", "variant base accent case")?;

        let mut settings = CollatorOptions::default();
        settings.strength = Some(match sensitivity {
            "variant" => Strength::Tertiary,
            "accent" => Strength::Secondary,
            _ => Strength::Primary,
        });
        settings.case_level = (sensitivity == "case").then_some(CaseLevel::On);
        settings.alternate_handling = (options.flag("ignorePunctuation")?)
            .map(|ignores| if ignores { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
        let collator = CollatorBorrowed::try_new((&negotiated.locale).into(), settings)?;
        let settled = collator.resolved_options();
        let resolved = json!({
            "locale": negotiated.tag(),
            "usage": usage,
            "sensitivity": sensitivity,
            "ignorePunctuation": settled.alternate_handling == AlternateHandling::Shifted,
            "collation": negotiated.keyword("co").as_deref().unwrap_or("default"),
            "numeric": negotiated.keyword("kn").is_some_and(|value| value.is_empty()),
            "caseFirst": CollationCaseFirst::as_str(&settled.case_first),
        });
        Ok(Collator { resolved, collator })
    }

    fn resolved(&self) -> Json {
        self.resolved.clone()
    }
}

impl Collator {
    pub fn compare(&self, left: &str, right: &str) -> Ordering {
        self.collator.compare(left, right)
    }
}

fn language(locales: &[String]) -> LanguageIdentifier {
    locales.first().and_then(|tag| tag.parse().ok()).unwrap_or(Locale::UNKNOWN).id
}

pub fn to_upper_case(text: &str, locales: &[String]) -> String {
    CaseMapper::new().uppercase_to_string(text, &language(locales)).into()
}

pub fn to_lower_case(text: &str, locales: &[String]) -> String {
    CaseMapper::new().lowercase_to_string(text, &language(locales)).into()
}
