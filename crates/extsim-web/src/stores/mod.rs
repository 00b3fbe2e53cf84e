//! The bindings of what an origin stores. The rules and the data are in [`extsim_browser::web`].

pub(crate) mod idb;
mod manager;
mod storage;
mod string_list;

pub(crate) use manager::STORAGE_MANAGER;
pub(crate) use storage::{OF_WINDOW, STORAGE, storage_event};
pub(crate) use string_list::{STRING_LIST, string_list};
