//! Waiting for elements, and reading them.

use super::error::list;
use super::job::{Attempt, Job};
use super::{DriverError, ElementAction, ElementState, InputError, Locator, PageId, Result};
use crate::Simulation;
use extsim_web::PageElement;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

const MAX_TEXT_LENGTH: usize = 300;

/// What to read. Those about one element wait for it, unless they say otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Reading {
    TextContent,
    InnerText,
    InnerHtml,
    InputValue,
    /// Null if the element lacks it.
    Attribute(String),
    Checked,
    /// [`ElementState::Visible`] does not wait, and is false if there is no element.
    Is(ElementState),
    /// Does not wait.
    Count,
    /// Of all that match now.
    AllTextContents,
    AllInnerTexts,
}

/// A state to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Presence {
    Attached,
    Detached,
    Visible,
    /// Or detached.
    Hidden,
}

pub(super) fn act(page: PageId, locator: Locator, action: ElementAction, timeout: Duration) -> Job {
    Job::new(format!("{locator} in {page}"), timeout, move |simulation| {
        let outcome = simulation.act_on(&page, &locator, &action);
        patiently(simulation, &page, outcome.map(|()| Attempt::Done(Value::Null)))
    })
}

pub(super) fn read(page: PageId, locator: Locator, reading: Reading, timeout: Duration) -> Job {
    Job::new(format!("{locator} in {page}"), timeout, move |simulation| {
        patiently(simulation, &page, reading.take(simulation, &page, &locator).map(Attempt::Done))
    })
}

pub(super) fn wait_for(page: PageId, locator: Locator, wanted: Presence, timeout: Duration) -> Job {
    let awaited = format!("{locator} in {page} to be {}", format!("{wanted:?}").to_lowercase());
    Job::new(awaited, timeout, move |simulation| {
        let attempt = match (simulation.element(&page, &locator), wanted) {
            (Err(DriverError::NotFound(_)), Presence::Detached | Presence::Hidden) => Ok(Attempt::Done(Value::Null)),
            (Err(error), _) => Err(error),
            (Ok(element), _) => Ok(match (wanted, element.is(ElementState::Visible)) {
                (Presence::Attached, _) | (Presence::Visible, true) | (Presence::Hidden, false) => {
                    Attempt::Done(Value::Null)
                }
                (Presence::Visible, false) => Attempt::not_yet(format!("{} is hidden", element.excerpt())),
                _ => Attempt::not_yet(format!("{} is still there", element.excerpt())),
            }),
        };
        patiently(simulation, &page, attempt)
    })
}

impl Reading {
    fn take(&self, simulation: &Simulation, page: &PageId, locator: &Locator) -> Result<Value> {
        let one = || simulation.element(page, locator);
        let all = || -> Result<_> { Ok(simulation.document(page)?.1.locate(locator)?) };
        Ok(match self {
            Reading::TextContent => one()?.text_content().into(),
            Reading::InnerText => one()?.inner_text().into(),
            Reading::InnerHtml => one()?.inner_html().into(),
            Reading::InputValue => {
                one()?.input_value().ok_or(InputError::WrongKind("an <input>, a <textarea> or a <select>"))?.into()
            }
            Reading::Attribute(name) => one()?.attribute(name).into(),
            Reading::Checked => {
                one()?.is_checked().ok_or(InputError::WrongKind("a checkbox or a radio button"))?.into()
            }
            Reading::Is(state) => match one() {
                Err(DriverError::NotFound(_)) if *state == ElementState::Visible => false.into(),
                element => element?.is(*state).into(),
            },
            Reading::Count => all()?.len().into(),
            Reading::AllTextContents => all()?.iter().map(PageElement::text_content).collect(),
            Reading::AllInnerTexts => all()?.iter().map(PageElement::inner_text).collect(),
        })
    }
}

/// Turns a failure that time may mend into a reason to wait.
pub(super) fn patiently(simulation: &Simulation, page: &PageId, attempt: Result<Attempt>) -> Result<Attempt> {
    use InputError::{Disabled, Hidden, NoSuchOption};
    match attempt {
        Err(DriverError::PageClosed(_)) if simulation.is_open(page) => Ok(Attempt::not_yet("the page has not loaded")),
        Err(DriverError::Input(error @ (Disabled | Hidden | NoSuchOption(_)))) => {
            Ok(Attempt::not_yet(error.to_string()))
        }
        Err(DriverError::NotFound(_)) => {
            let page = page.clone();
            Ok(Attempt::NotYet(Box::new(move |simulation| {
                format!("no element matches.{}", outline(simulation, &page))
            })))
        }
        other => other,
    }
}

/// What a page shows, for someone who expected something else there.
fn outline(simulation: &Simulation, page: &PageId) -> String {
    let Ok((_, document)) = simulation.document(page) else { return String::new() };
    let body = document.locate(&Locator::new().css("body")).unwrap_or_default();
    let mut text =
        body.first().map(PageElement::inner_text).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = text.char_indices().nth(MAX_TEXT_LENGTH) {
        text.replace_range(end.., "…");
    }
    let controls: Vec<_> = document.controls().iter().map(|control| control.locator.to_string()).collect();
    let controls = if controls.is_empty() { "none".into() } else { list(&controls) };
    format!("\nThe page is {}\nIts text: {}\nIts controls: {controls}", document.href(), json!(text))
        .replace(" \n", "\n")
}
