use super::{InputError, Locator, PageId};

/// Why a call of the driver failed. What goes wrong in the extension is in the timeline instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    #[error("{0} is not open")]
    PageClosed(PageId),
    #[error("no element matches {0}")]
    NotFound(Locator),
    /// With an excerpt of each element.
    #[error("{locator} matches {} elements, and must match one:{}", found.len(), list(found))]
    Ambiguous { locator: Locator, found: Vec<String> },
    #[error(transparent)]
    Input(#[from] InputError),
}

/// One item a line, and only the first few of many.
pub(super) fn list(items: &[String]) -> String {
    const MAX_ITEMS: usize = 10;
    let more = (items.len() > MAX_ITEMS).then(|| format!("and {} more", items.len() - MAX_ITEMS));
    items.iter().take(MAX_ITEMS).chain(&more).map(|item| format!("\n  {item}")).collect()
}
