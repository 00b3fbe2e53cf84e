//! A tab's back and forward list, which all its frames share.

use super::Load;
use crate::DocumentId;
use crate::frames::{Framing, HistoryPosition, HistoryState, Origin};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

/// As in Chromium, the oldest entry makes way for one more than this.
const MAX_ENTRIES: usize = 50;

/// What one frame shows at an entry. Entries that differ only in other frames have clones of it.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub url: Url,
    pub state: HistoryState,
    /// The first document that showed it. Moving between the items of one document loads nothing.
    pub document: DocumentId,
    pub origin: Origin,
    pub base: Option<Url>,
    pub referrer: String,
    pub srcdoc: Option<Arc<str>>,
    pub identity: Rc<()>,
}

impl Item {
    pub fn first(document: DocumentId, framing: &Framing, url: Url) -> Item {
        let Framing { origin, base, referrer, .. } = framing.clone();
        Item { url, state: None, document, origin, base, referrer, srcdoc: None, identity: Rc::default() }
    }

    /// Another item of the same document.
    pub fn next(&self, url: Url, state: HistoryState) -> Item {
        Item { url, state, identity: Rc::default(), ..self.clone() }
    }

    pub fn is_same_as(&self, other: &Item) -> bool {
        Rc::ptr_eq(&self.identity, &other.identity)
    }

    /// The load that returns to it.
    pub fn load(&self, step: Step) -> Load {
        let mut load = Load { item: Some(self.clone()), ..Load::by_browser(self.url.clone(), step) };
        (load.to.srcdoc, load.to.base) = (self.srcdoc.clone(), self.base.clone());
        load
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// By frame ID.
    pub items: BTreeMap<i32, Item>,
    /// What the address bar shows.
    pub url: Url,
    /// Empty until the page has given one.
    pub title: String,
    /// The back and forward buttons pass over a page that was left before the user touched it.
    is_skipped: bool,
}

/// What a navigation does to the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Push,
    Replace,
    /// To the entry that is this far from the current one.
    Traverse(isize),
}

impl Step {
    pub const RELOAD: Step = Step::Traverse(0);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    entries: Vec<Entry>,
    index: usize,
}

impl History {
    pub fn current(&self) -> Option<&Entry> {
        self.at(0)
    }

    pub fn at(&self, offset: isize) -> Option<&Entry> {
        self.entries.get(self.index.checked_add_signed(offset)?)
    }

    /// How far the back (-1) or the forward (1) button would go.
    pub fn button_offset(&self, direction: isize) -> Option<isize> {
        let mut ahead = (1..).map(|count| count * direction).map_while(|offset| Some((offset, self.at(offset)?)));
        ahead.find(|(_, entry)| !entry.is_skipped).map(|(offset, _)| offset)
    }

    /// Returns whether that changed the title.
    pub fn set_title(&mut self, title: &str) -> bool {
        let entry = self.entries.get_mut(self.index).filter(|entry| entry.title != title);
        entry.map(|entry| entry.title = title.into()).is_some()
    }

    pub fn position(&self) -> HistoryPosition {
        HistoryPosition { index: self.index, length: self.entries.len().max(1) }
    }

    /// For a new document in the top frame.
    pub fn commit(&mut self, step: Step, url: Url) {
        let entry = Entry { items: BTreeMap::new(), url, title: String::new(), is_skipped: false };
        let Some(current) = self.entries.get_mut(self.index) else { return self.entries.push(entry) };
        match step {
            Step::Push if current.url != entry.url => self.push(entry),
            Step::Push | Step::Replace => *current = entry,
            Step::Traverse(_) => self.commit_within(step, Some(entry.url)),
        }
    }

    /// For a navigation that leaves the top frame its document, which gets `url` if that is given.
    pub fn commit_within(&mut self, step: Step, url: Option<Url>) {
        let Some(current) = self.current().cloned() else { return };
        match step {
            Step::Push => self.push(Entry { is_skipped: false, ..current }),
            Step::Replace => {}
            Step::Traverse(offset) => self.index = self.index.saturating_add_signed(offset).min(self.entries.len() - 1),
        }
        if let Some(url) = url {
            self.entries[self.index].url = url;
        }
    }

    /// Notes what a frame shows now. If that `replaces` what it showed, it does so in every entry that had it.
    pub fn set_item(&mut self, frame: i32, item: Item, replaces: bool) {
        let left = self.entries.get_mut(self.index).and_then(|entry| entry.items.insert(frame, item.clone()));
        let Some(left) = left.filter(|_| replaces) else { return };
        let others = self.entries.iter_mut().filter_map(|entry| entry.items.get_mut(&frame));
        others.filter(|it| it.is_same_as(&left)).for_each(|it| *it = item.clone());
    }

    fn push(&mut self, entry: Entry) {
        self.entries[self.index].is_skipped = true;
        self.entries.truncate(self.index + 1);
        self.entries.drain(..(self.entries.len() + 1).saturating_sub(MAX_ENTRIES));
        self.index = self.entries.len();
        self.entries.push(entry);
    }
}
