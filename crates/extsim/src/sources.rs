use crate::Extension;
use extsim_kernel::Random;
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

    /// Gives an injected function, which has no file, a URL of its own. The same text always gets the same one.
    pub(crate) fn name_injected(&self, extension: &Extension, text: &Arc<str>) -> Url {
        let digest = Random::new(0, text).up_to(u32::MAX.into());
        let url = extension.url(&format!("_injected/{digest:08x}.js"));
        self.remember(&url, text);
        url
    }

    pub(crate) fn remember(&self, url: &Url, text: &Arc<str>) {
        self.0.borrow_mut().insert(url.to_string(), text.clone());
    }
}
