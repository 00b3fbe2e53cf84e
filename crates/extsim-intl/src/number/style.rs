//! What surrounds the digits: a sign, and a percent sign, a currency or a unit.

use crate::parts::{LITERAL, NUMBER, Part, fill};
use crate::{Error, Options, Result, load};
use icu_experimental::dimension::provider::currency::{
    essentials::CurrencyEssentialsV1, extended::CurrencyExtendedDataV1, fractions::CurrencyFractionsV1,
    patterns::CurrencyPatternsDataV1, symbols::CurrencySymbolsV1,
};
use icu_experimental::dimension::provider::percent::DecimalPercentV1;
use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_locale::Locale;
use icu_plurals::{PluralCategory, PluralOperands, PluralRules};
use icu_provider::prelude::*;

const CURRENCY: char = '\u{e001}';
const SIGN: char = '-';

const UNITS: &str = "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte \
                     gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter \
                     microsecond mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond \
                     ounce percent petabyte pound second stone terabit terabyte week yard year";

/// ICU4X has no names for units of data. These are the English ones.
const DATA_UNITS: [(&str, &str); 11] = [
    ("bit", "bit"),
    ("byte", "B"),
    ("kilobit", "kb"),
    ("kilobyte", "kB"),
    ("megabit", "Mb"),
    ("megabyte", "MB"),
    ("gigabit", "Gb"),
    ("gigabyte", "GB"),
    ("terabit", "Tb"),
    ("terabyte", "TB"),
    ("petabyte", "PB"),
];

pub(super) enum Style {
    Decimal,
    /// With the kind of its sign's part.
    Percent(DataPayload<DecimalPercentV1>, &'static str),
    CurrencySymbol {
        symbol: String,
        positive: String,
        negative: String,
    },
    CurrencyName {
        code: String,
        names: Option<DataPayload<CurrencyExtendedDataV1>>,
        patterns: DataPayload<CurrencyPatternsDataV1>,
    },
    Unit(DataPayload<UnitsNamesLengthCoreV1>),
    DataUnit {
        one: String,
        other: String,
    },
}

pub(super) fn currency_digits(code: &str) -> Result<i16> {
    let fractions = load::<CurrencyFractionsV1>(&Locale::UNKNOWN, "")?.payload;
    let fractions = fractions.get();
    Ok(code.parse().map_or(fractions.default, |currency| fractions.resolve(currency)).digits.into())
}

pub(crate) fn is_currency(code: &str) -> bool {
    code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic())
}

pub(super) fn check_unit(unit: &str, options: &Options) -> Result<()> {
    if unit.splitn(2, "-per-").all(|simple| UNITS.split(' ').any(|known| known == simple)) {
        return Ok(());
    }
    Err(Error::Range(format!("Invalid unit argument for {}() '{unit}'", options.owner)))
}

/// `width` is a `currencyDisplay`.
pub(crate) fn currency_symbol(locale: &Locale, code: &str, width: &str) -> Option<String> {
    let symbol = |key: &str| Some(load::<CurrencySymbolsV1>(locale, key).ok()?.payload.get().as_str().to_owned());
    match width {
        "code" => None,
        "narrowSymbol" => symbol(&format!("{code}n")).or_else(|| symbol(code)),
        _ => symbol(code),
    }
}

/// A unit's names, and whether they are only the root locale's.
type UnitNames = (DataPayload<UnitsNamesLengthCoreV1>, bool);

fn unit_names<M: DataMarker<DataStruct = UnitsDisplayNames<'static>>>(locale: &Locale, key: &str) -> Option<UnitNames>
where
    icu_experimental::provider::Baked: DataProvider<M>,
{
    let found = load::<M>(locale, key).ok()?;
    Some((found.payload.cast(), found.metadata.locale.is_some_and(|locale| locale.is_unknown())))
}

/// ICU4X files each unit under its quantity, and under how common it is in the locale.
const UNIT_TABLES: [fn(&Locale, &str) -> Option<UnitNames>; 15] = [
    unit_names::<UnitsNamesAreaCoreV1>,
    unit_names::<UnitsNamesAreaExtendedV1>,
    unit_names::<UnitsNamesAreaOutlierV1>,
    unit_names::<UnitsNamesDurationCoreV1>,
    unit_names::<UnitsNamesDurationExtendedV1>,
    unit_names::<UnitsNamesDurationOutlierV1>,
    unit_names::<UnitsNamesLengthCoreV1>,
    unit_names::<UnitsNamesLengthExtendedV1>,
    unit_names::<UnitsNamesLengthOutlierV1>,
    unit_names::<UnitsNamesMassCoreV1>,
    unit_names::<UnitsNamesMassExtendedV1>,
    unit_names::<UnitsNamesMassOutlierV1>,
    unit_names::<UnitsNamesVolumeCoreV1>,
    unit_names::<UnitsNamesVolumeExtendedV1>,
    unit_names::<UnitsNamesVolumeOutlierV1>,
];

impl Style {
    pub fn percent(locale: &Locale, kind: &'static str) -> Result<Style> {
        Ok(Style::Percent(load(locale, "")?.payload, kind))
    }

    pub fn currency(locale: &Locale, code: &str, display: &str, is_accounting: bool) -> Result<Style> {
        if display == "name" {
            let names = load(locale, code).ok().map(|names| names.payload);
            return Ok(Style::CurrencyName { code: code.into(), names, patterns: load(locale, "")?.payload });
        }
        let symbol = currency_symbol(locale, code, display).unwrap_or_else(|| code.into());
        let (starts, ends) = (symbol.starts_with(char::is_alphabetic), symbol.ends_with(char::is_alphabetic));
        let patterns = load::<CurrencyEssentialsV1>(locale, "")?.payload;
        let patterns = patterns.get();
        let (positive, negative) = match is_accounting {
            true => (patterns.get_positive_accounting(starts, ends), patterns.get_negative_accounting(starts, ends)),
            false => (patterns.get_positive(starts, ends), patterns.get_negative(starts, ends)),
        };
        let positive = positive.interpolate((NUMBER, CURRENCY)).to_string();
        let negative =
            negative.map_or(format!("{SIGN}{positive}"), |it| it.interpolate((NUMBER, CURRENCY)).to_string());
        Ok(Style::CurrencySymbol { symbol, positive, negative })
    }

    pub fn unit(locale: &Locale, unit: &str, display: &str, options: &Options) -> Result<Style> {
        if unit == "percent" && display != "long" {
            return Style::percent(locale, "unit");
        }
        let is_english = locale.id.language.as_str() == "en";
        if let Some((_, symbol)) = DATA_UNITS.iter().find(|(name, _)| is_english && *name == unit) {
            let (one, plural) = match display {
                "long" => (format!("{NUMBER} {unit}"), "s"),
                "short" => (format!("{NUMBER} {}", if unit == "byte" { unit } else { symbol }), ""),
                _ => (format!("{NUMBER}{symbol}"), ""),
            };
            return Ok(Style::DataUnit { other: format!("{one}{plural}"), one });
        }
        let names = UNIT_TABLES.iter().filter_map(|table| table(locale, &format!("{display}-{unit}")));
        let best = names.min_by_key(|(_, is_root)| *is_root);
        best.map(|(names, _)| Style::Unit(names)).ok_or_else(|| options.unsupported(&format!("the unit \"{unit}\"")))
    }

    pub fn surround(&self, sign: &[Part], number: &[Part], amount: PluralOperands, rules: &PluralRules) -> Vec<Part> {
        let signed = [sign, number].concat();
        match self {
            Style::Decimal => signed,
            Style::Percent(patterns, kind) => {
                let pattern = match sign {
                    [] => patterns.get().unsigned_pattern.interpolate([NUMBER]).to_string(),
                    _ => patterns.get().signed_pattern.interpolate((NUMBER, SIGN)).to_string(),
                };
                fill(&pattern, kind, &[(NUMBER, number), (SIGN, sign)])
            }
            Style::CurrencySymbol { symbol, positive, negative } => {
                let pattern = match sign.first() {
                    None => positive,
                    // Parentheses cannot say "plus".
                    Some(sign) if sign.kind == "plusSign" && !negative.contains(SIGN) => &format!("{SIGN}{positive}"),
                    Some(_) => negative,
                };
                fill(pattern, LITERAL, &[(NUMBER, number), (SIGN, sign), (CURRENCY, &[Part::new("currency", symbol)])])
            }
            Style::CurrencyName { code, names, patterns } => {
                let name = names.as_ref().map_or(code.as_str(), |names| names.get().get(amount, rules));
                let pattern = patterns.get().get(amount, rules).interpolate((NUMBER, CURRENCY)).to_string();
                fill(&pattern, LITERAL, &[(NUMBER, &signed), (CURRENCY, &[Part::new("currency", name)])])
            }
            Style::Unit(names) => {
                fill(&names.get().get(amount, rules).interpolate([NUMBER]).to_string(), "unit", &[(NUMBER, &signed)])
            }
            Style::DataUnit { one, other } => {
                let pattern = if rules.category_for(amount) == PluralCategory::One { one } else { other };
                fill(pattern, "unit", &[(NUMBER, &signed)])
            }
        }
    }
}
