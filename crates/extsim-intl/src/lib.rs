//! ECMAScript's `Intl` on ICU4X, with V8's defaults and error messages. It knows no JavaScript engine.
//!
//! Each class is a [`Service`], made from a list of locales and an object of [`Options`]. The default locale is `en-US`
//! and the default time zone is UTC. All data is compiled in, so nothing depends on the machine.
//!
//! ```
//! use extsim_intl::{Number, NumberFormat, Options, Service, join};
//!
//! let format = NumberFormat::new(&["de".into()], &Options::none("Intl.NumberFormat"))?;
//! assert_eq!(join(&format.format(Number::from(1234.5))), "1.234,5");
//! # Ok::<(), extsim_intl::Error>(())
//! ```

mod collator;
mod date;
mod display_names;
mod list;
mod locale;
mod negotiation;
mod number;
mod options;
mod parts;
mod plural;
mod relative_time;
mod segmenter;

pub use collator::{Collator, to_lower_case, to_upper_case};
pub use date::{DateTimeFormat, Wanted, Zone};
pub use display_names::DisplayNames;
pub use list::ListFormat;
pub use locale::Locale;
pub use negotiation::{canonical_tag, supported_locales};
pub use number::{Number, NumberFormat};
pub use options::{Given, OptionSource, Options};
pub use parts::{Part, join};
pub use plural::PluralRules;
pub use relative_time::RelativeTimeFormat;
pub use segmenter::{Segment, Segmenter};

use icu_provider::prelude::*;
use serde_json::Value as Json;

/// One of `Intl`'s classes.
pub trait Service: Sized + 'static {
    /// `locales` come from [`canonical_tag`], best first.
    fn new(locales: &[String], options: &Options) -> Result<Self>;

    /// What `resolvedOptions` gives. A member that is `null` is to be left out.
    fn resolved(&self) -> Json;
}

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    Type(String),
    Range(String),
    /// Names something that Chromium can do and this crate cannot.
    Unsupported(String),
    /// An [`OptionSource`] failed, and holds the reason.
    Thrown,
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<DataError> for Error {
    fn from(error: DataError) -> Error {
        Error::Unsupported(format!("Intl for this locale ({error})"))
    }
}

/// One entry of the data that ICU4X has no stable formatter for, or none that gives parts.
fn load<M: DataMarker>(locale: &icu_locale::Locale, key: &str) -> std::result::Result<DataResponse<M>, DataError>
where
    icu_experimental::provider::Baked: DataProvider<M>,
{
    let key = DataMarkerAttributes::try_from_str(key).map_err(|_| DataErrorKind::IdentifierNotFound.into_error())?;
    let locale = DataLocale::from(locale);
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(key, &locale);
    let mut request = DataRequest { id, ..Default::default() };
    // A debug build would print each miss.
    request.metadata.silent = true;
    icu_experimental::provider::Baked.load(request)
}
