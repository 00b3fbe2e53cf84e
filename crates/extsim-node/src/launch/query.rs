//! What is read from a browser without running it.

use extsim::TabId;
use extsim::driver::{Driver, DriverError, PageId};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

#[derive(Deserialize)]
#[serde(tag = "query", rename_all = "camelCase")]
pub enum Query {
    Action {
        tab: Option<TabId>,
    },
    Alarms,
    Date,
    Departures,
    Errors,
    ExtensionId,
    IsOpen {
        page: PageId,
    },
    IsWorkerRunning,
    MenuItems,
    Notifications,
    Pages,
    PossibleActions,
    Storage {
        area: String,
    },
    Story,
    Tabs,
    TakeErrors,
    /// From this entry on.
    Timeline {
        from: usize,
    },
    TimelineText,
    Url {
        page: PageId,
    },
}

impl Query {
    pub fn answer(self, driver: &mut Driver, path: &Path) -> Result<Value, DriverError> {
        driver.catch_up();
        let simulation = driver.simulation();
        Ok(match self {
            Query::Action { tab } => json!(simulation.action(tab)?),
            Query::Alarms => simulation.alarms().into(),
            Query::Date => simulation.date().into(),
            Query::Departures => json!(simulation.departures()),
            Query::Errors => json!(driver.errors()),
            Query::ExtensionId => simulation.extension().id().into(),
            Query::IsOpen { page } => simulation.is_open(&page).into(),
            Query::IsWorkerRunning => simulation.is_worker_running().into(),
            Query::MenuItems => simulation.menu_items().into(),
            Query::Notifications => simulation.notifications().into(),
            Query::Pages => json!(simulation.pages()),
            Query::PossibleActions => json!(simulation.possible_actions()),
            Query::Storage { area } => simulation.storage(&area)?.into(),
            Query::Story => driver.story().into(),
            Query::Tabs => {
                simulation.tabs().iter().map(|tab| json!({ "id": tab.id, "isActive": tab.is_active })).collect()
            }
            Query::TakeErrors => json!(driver.take_errors()),
            Query::Timeline { from } => json!(driver.timeline().get(from..).unwrap_or_default()),
            Query::TimelineText => extsim_cli::timeline_text(&driver.timeline(), path, simulation.sources()).into(),
            Query::Url { page } => simulation.url(&page)?.as_str().into(),
        })
    }
}
