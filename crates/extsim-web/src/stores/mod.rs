//! The bindings of what an origin stores. The rules and the data are in [`extsim_browser::web`].

mod storage;
mod units;

pub(crate) use storage::{OF_WINDOW, STORAGE, storage_event};
