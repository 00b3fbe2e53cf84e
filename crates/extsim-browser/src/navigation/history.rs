//! A tab's back and forward list.

use url::Url;

/// As in Chromium, the oldest entry makes way for one more than this.
const MAX_ENTRIES: usize = 50;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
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

    pub fn commit(&mut self, step: Step, url: Url) {
        let entry = Entry { url, title: String::new(), is_skipped: false };
        let Some(current) = self.entries.get_mut(self.index) else { return self.entries.push(entry) };
        match step {
            Step::Push if current.url != entry.url => {
                current.is_skipped = true;
                self.entries.truncate(self.index + 1);
                self.entries.drain(..(self.entries.len() + 1).saturating_sub(MAX_ENTRIES));
                self.index = self.entries.len();
                self.entries.push(entry);
            }
            Step::Push => *current = entry,
            Step::Traverse(offset) => {
                self.index = self.index.saturating_add_signed(offset).min(self.entries.len() - 1);
                self.entries[self.index].url = entry.url;
            }
        }
    }
}
