//! `Intl.NumberFormat`.

mod digits;
mod style;

pub(crate) use digits::Digits;
pub(crate) use style::{currency_symbol, is_currency};

use crate::negotiation::Negotiated;
use crate::parts::{NUMBER, Part, collect, fill, join};
use crate::{Error, Options, Result, Service};
use fixed_decimal::{Decimal, Sign, SignDisplay};
use icu_decimal::options::{DecimalFormatterOptions, GroupingStrategy};
use icu_decimal::provider::{Baked, DecimalSymbolsV1};
use icu_decimal::{CompactDecimalFormatter, DecimalFormatter};
use icu_plurals::PluralRules;
use icu_provider::prelude::*;
use serde_json::{Value as Json, json};
use style::Style;

/// A number with all its decimal digits.
pub struct Number(Amount);

enum Amount {
    Finite(Decimal),
    Infinite(Sign),
    NotANumber,
}

impl From<f64> for Number {
    fn from(number: f64) -> Number {
        Number::exact(&number.to_string()).unwrap_or(Number(match number {
            f64::INFINITY => Amount::Infinite(Sign::None),
            f64::NEG_INFINITY => Amount::Infinite(Sign::Negative),
            _ => Amount::NotANumber,
        }))
    }
}

impl Number {
    /// Reads up to 10,000 decimal digits on each side of the point.
    pub fn exact(text: &str) -> Option<Number> {
        let number = text.strip_prefix('+').unwrap_or(text).parse::<Decimal>().ok()?;
        let range = number.magnitude_range();
        (-10_000 <= *range.start() && *range.end() < 10_000).then_some(Number(Amount::Finite(number)))
    }

    pub(crate) fn finite(self) -> Option<Decimal> {
        if let Amount::Finite(number) = self.0 { Some(number) } else { None }
    }
}

enum Notation {
    Standard,
    /// The exponent is a multiple of this.
    Scientific(i16),
    Compact(Box<CompactDecimalFormatter>),
}

pub struct NumberFormat {
    resolved: Json,
    decimal: DecimalFormatter,
    plurals: PluralRules,
    digits: Digits,
    style: Style,
    notation: Notation,
    is_percent: bool,
    sign_display: SignDisplay,
}

pub(crate) fn numbering_system(negotiated: &Negotiated) -> Result<String> {
    let locale = DataLocale::from(&negotiated.locale);
    let request = DataRequest { id: DataIdentifierBorrowed::for_locale(&locale), ..Default::default() };
    let symbols: DataResponse<DecimalSymbolsV1> = Baked.load(request)?;
    Ok(negotiated.keyword("nu").unwrap_or_else(|| symbols.payload.get().numsys().into()))
}

fn read_grouping(options: &Options, usual: &'static str) -> Result<(Json, GroupingStrategy)> {
    let word = match options.get("useGrouping")? {
        None => usual,
        Some(given) if !given.is_truthy => return Ok((false.into(), GroupingStrategy::Never)),
        Some(given) if given.text == "true" && given.number == 1.0 => "always",
        Some(given) if matches!(given.text.as_str(), "true" | "false") => usual,
        Some(given) => options.check("useGrouping", &given.text, "auto always min2")?,
    };
    let strategy = match word {
        "always" => GroupingStrategy::Always,
        "min2" => GroupingStrategy::Min2,
        _ => GroupingStrategy::Auto,
    };
    Ok((word.into(), strategy))
}

/// The style, its resolved options, and its usual numbers of fraction digits.
fn read_style(negotiated: &Negotiated, options: &Options) -> Result<(Style, Json, (i16, i16))> {
    let locale = &negotiated.locale;
    let name = options.choice("style", "decimal percent currency unit")?;
    let currency = options.text("currency")?;
    if let Some(code) = currency.as_ref().filter(|code| !is_currency(code)) {
        return Err(Error::Range(format!("Invalid currency code : {code}")));
    }
    let currency_display = options.choice("currencyDisplay", "symbol narrowSymbol code name")?;
    let currency_sign = options.choice("currencySign", "standard accounting")?;
    let unit = options.text("unit")?;
    unit.iter().try_for_each(|unit| style::check_unit(unit, options))?;
    let unit_display = options.choice("unitDisplay", "short narrow long")?;

    let mut resolved =
        json!({ "locale": negotiated.tag(), "numberingSystem": numbering_system(negotiated)?, "style": name });
    let (style, digits) = match name {
        "percent" => (Style::percent(locale, "percentSign")?, (0, 0)),
        "currency" => {
            let code = currency.ok_or_else(|| Error::Type("Currency code is required with currency style.".into()))?;
            let code = code.to_ascii_uppercase();
            resolved["currency"] = code.as_str().into();
            resolved["currencyDisplay"] = currency_display.into();
            resolved["currencySign"] = currency_sign.into();
            let digits = style::currency_digits(&code)?;
            (Style::currency(locale, &code, currency_display, currency_sign == "accounting")?, (digits, digits))
        }
        "unit" => {
            let unit = unit.ok_or_else(|| Error::Type(format!("Invalid unit argument for {}() ''", options.owner)))?;
            resolved["unit"] = unit.as_str().into();
            resolved["unitDisplay"] = unit_display.into();
            (Style::unit(locale, &unit, unit_display, options)?, (0, 3))
        }
        _ => (Style::Decimal, (0, 3)),
    };
    Ok((style, resolved, digits))
}

impl Service for NumberFormat {
    fn new(locales: &[String], options: &Options) -> Result<NumberFormat> {
        let mut negotiated = Negotiated::new(locales, options, &["nu"])?;
        negotiated.read(options, "nu", "numberingSystem")?;
        let locale = &negotiated.locale;
        let (style, resolved, usual_digits) = read_style(&negotiated, options)?;
        let is_percent = resolved["style"] == "percent";
        let notation = options.choice("notation", "standard scientific engineering compact")?;
        let is_compact = notation == "compact";
        let usual_digits = if notation == "standard" || is_percent { usual_digits } else { (0, 3) };
        let digits = Digits::read(options, usual_digits, is_compact)?;
        let compact_display = options.choice("compactDisplay", "short long")?;
        let (grouping, strategy) = read_grouping(options, if is_compact { "min2" } else { "auto" })?;
        let sign_display = options.choice("signDisplay", "auto never always exceptZero negative")?;

        let rest = json!({
            "useGrouping": grouping,
            "notation": notation,
            "compactDisplay": is_compact.then_some(compact_display),
            "signDisplay": sign_display,
        });
        let grouping = DecimalFormatterOptions::from(strategy);
        let compact = match compact_display {
            "long" => CompactDecimalFormatter::try_new_long,
            _ => CompactDecimalFormatter::try_new_short,
        };
        Ok(NumberFormat {
            resolved: digits.resolved(resolved, rest),
            decimal: DecimalFormatter::try_new(locale.into(), grouping)?,
            plurals: PluralRules::try_new_cardinal(locale.into())?,
            digits,
            style,
            notation: match notation {
                "scientific" => Notation::Scientific(1),
                "engineering" => Notation::Scientific(3),
                "compact" => Notation::Compact(Box::new(compact(locale.into(), strategy.into())?)),
                _ => Notation::Standard,
            },
            is_percent,
            sign_display: match sign_display {
                "never" => SignDisplay::Never,
                "always" => SignDisplay::Always,
                "exceptZero" => SignDisplay::ExceptZero,
                "negative" => SignDisplay::Negative,
                _ => SignDisplay::Auto,
            },
        })
    }

    fn resolved(&self) -> Json {
        self.resolved.clone()
    }
}

impl NumberFormat {
    pub fn format(&self, number: Number) -> Vec<Part> {
        // Without digits, a stand-in decides the sign and the plural form.
        let (amount, parts) = match number.0 {
            Amount::Finite(number) => self.finite(number),
            Amount::Infinite(sign) => (Decimal::from(100).with_sign(sign), vec![Part::new("infinity", "∞")]),
            Amount::NotANumber => (Decimal::from(0), vec![Part::new("nan", "NaN")]),
        };
        let amount = amount.with_sign_display(self.sign_display);
        self.style.surround(&self.sign(amount.sign), &parts, (&amount).into(), &self.plurals)
    }

    fn sign(&self, sign: Sign) -> Vec<Part> {
        let mut parts = collect(&self.decimal.format(&Decimal::from(1).with_sign(sign)));
        parts.retain(|part| part.kind.ends_with("Sign"));
        parts
    }

    /// The number as it is rounded, and its parts without the sign.
    fn finite(&self, number: Decimal) -> (Decimal, Vec<Part>) {
        let number = shifted(number, if self.is_percent { 2 } else { 0 });
        let rounded = |exponent: i16| self.digits.apply(shifted(number.clone(), -exponent));
        // Rounding may carry into the next exponent, as 999,999 does into 1M.
        let first = self.exponent(&number);
        let exponent = self.exponent(&shifted(rounded(first), first));
        let significand = rounded(exponent);
        let size = significand.clone().with_sign(Sign::None);
        let mut parts = collect(&self.decimal.format(&size));
        match &self.notation {
            Notation::Scientific(_) => {
                parts.push(Part::new("exponentSeparator", "E"));
                if exponent < 0 {
                    parts.push(Part::new("exponentMinusSign", join(&self.sign(Sign::Negative))));
                }
                parts.push(Part::new("exponentInteger", self.decimal.format(&exponent.abs().into()).to_string()));
            }
            Notation::Compact(compact) if exponent > 0 => {
                if let Ok(text) = compact.format_with_exponent(&size, exponent as u8) {
                    let pattern = text.to_string().replacen(&join(&parts), &NUMBER.to_string(), 1);
                    parts = fill(&pattern, "compact", &[(NUMBER, &parts)]);
                }
            }
            _ => {}
        }
        (shifted(significand, exponent), parts)
    }

    fn exponent(&self, number: &Decimal) -> i16 {
        let magnitude = number.nonzero_magnitude_start();
        match &self.notation {
            Notation::Standard => 0,
            Notation::Scientific(step) => magnitude.div_euclid(*step) * step,
            Notation::Compact(compact) => compact.compact_exponent_for_magnitude(magnitude).into(),
        }
    }
}

fn shifted(mut number: Decimal, places: i16) -> Decimal {
    number.absolute.multiply_pow10(places);
    number
}
