//! `Intl.ListFormat`.

use crate::negotiation::Negotiated;
use crate::parts::{Part, collect};
use crate::{Options, Result, Service};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use serde_json::{Value as Json, json};

pub struct ListFormat {
    resolved: Json,
    formatter: ListFormatter,
}

impl Service for ListFormat {
    fn new(locales: &[String], options: &Options) -> Result<ListFormat> {
        let negotiated = Negotiated::new(locales, options, &[])?;
        let kind = options.choice("type", "conjunction disjunction unit")?;
        let style = options.choice("style", "long short narrow")?;
        let new = match kind {
            "conjunction" => ListFormatter::try_new_and,
            "disjunction" => ListFormatter::try_new_or,
            _ => ListFormatter::try_new_unit,
        };
        let length = match style {
            "long" => ListLength::Wide,
            "short" => ListLength::Short,
            _ => ListLength::Narrow,
        };
        Ok(ListFormat {
            resolved: json!({ "locale": negotiated.tag(), "type": kind, "style": style }),
            formatter: new((&negotiated.locale).into(), ListFormatterOptions::default().with_length(length))?,
        })
    }

    fn resolved(&self) -> Json {
        self.resolved.clone()
    }
}

impl ListFormat {
    pub fn format(&self, items: &[String]) -> Vec<Part> {
        collect(&self.formatter.format(items.iter()))
    }
}
