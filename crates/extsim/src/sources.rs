use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

/// The text of each script and page that has been loaded, for showing an error in its place. Clones share it.
#[derive(Clone, Default)]
pub struct Sources(Rc<RefCell<BTreeMap<String, Arc<str>>>>);

impl Sources {
    /// The text behind a [`Location`](crate::Location)'s URL.
    pub fn text(&self, url: &str) -> Option<Arc<str>> {
        self.0.borrow().get(url).cloned()
    }

    pub(crate) fn remember(&self, url: &Url, text: &Arc<str>) {
        self.0.borrow_mut().insert(url.to_string(), text.clone());
    }
}
