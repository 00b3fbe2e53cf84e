//! `Intl.PluralRules`.

use crate::negotiation::Negotiated;
use crate::number::Digits;
use crate::{Error, Number, Options, Result, Service};
use icu_plurals::{PluralCategory, PluralRulesWithRanges};
use serde_json::{Value as Json, json};

pub struct PluralRules {
    tag: String,
    kind: &'static str,
    digits: Digits,
    rules: PluralRulesWithRanges<icu_plurals::PluralRules>,
}

impl Service for PluralRules {
    fn new(locales: &[String], options: &Options) -> Result<PluralRules> {
        let negotiated = Negotiated::new(locales, options, &[])?;
        let kind = options.choice("type", "cardinal ordinal")?;
        if options.choice("notation", "standard scientific engineering compact")? != "standard" {
            return Err(options.unsupported("notation"));
        }
        let rules = match kind {
            "ordinal" => PluralRulesWithRanges::try_new_ordinal((&negotiated.locale).into())?,
            _ => PluralRulesWithRanges::try_new_cardinal((&negotiated.locale).into())?,
        };
        Ok(PluralRules { tag: negotiated.tag(), kind, digits: Digits::read(options, (0, 3), false)?, rules })
    }

    fn resolved(&self) -> Json {
        let categories: Vec<_> = self.rules.rules().categories().map(name).collect();
        let first = json!({ "locale": self.tag, "type": self.kind, "notation": "standard" });
        self.digits.resolved(first, json!({ "pluralCategories": categories }))
    }
}

impl PluralRules {
    pub fn select(&self, number: f64) -> &'static str {
        name(self.category(number))
    }

    pub fn select_range(&self, start: f64, end: f64) -> Result<&'static str> {
        if start.is_nan() || end.is_nan() {
            return Err(Error::Range(format!(
                "Invalid {} : NaN",
                if start.is_nan() { "startRange" } else { "endRange" }
            )));
        }
        Ok(name(self.rules.resolve_range(self.category(start), self.category(end))))
    }

    fn category(&self, number: f64) -> PluralCategory {
        let rounded = Number::from(number).finite().map(|number| self.digits.apply(number));
        rounded.map_or(PluralCategory::Other, |number| self.rules.rules().category_for(&number))
    }
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}
