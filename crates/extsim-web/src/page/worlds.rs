//! The realms that share a document.

use super::Page;
use crate::guest::{Guest, Inner};
use extsim_package::World;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

#[derive(Default)]
pub(super) struct Worlds {
    /// Oldest first.
    all: RefCell<Vec<(World, Weak<Inner>)>>,
    /// Those that the embedder made.
    owned: RefCell<Vec<Guest>>,
}

impl Page {
    /// One of its worlds, made now if need be, even during a task. `None` if the page is closed or a limit has ended it.
    pub fn world(&self, world: World) -> Option<Guest> {
        self.existing_world(world).or_else(|| {
            let guest = self.embedder().filter(|_| !self.group().is_dead())?.make_world(self, world)?;
            self.0.worlds.owned.borrow_mut().push(guest.clone());
            Some(guest)
        })
    }

    pub fn existing_world(&self, wanted: World) -> Option<Guest> {
        self.0.worlds.all.borrow().iter().find(|(world, _)| *world == wanted)?.1.upgrade().map(Guest)
    }

    /// Those that have been made, with the page's own first.
    pub(crate) fn worlds(&self) -> std::collections::BTreeSet<World> {
        self.0.worlds.all.borrow().iter().map(|(world, _)| *world).collect()
    }

    pub(crate) fn any_world(&self) -> Option<Guest> {
        self.0.worlds.all.borrow().iter().find_map(|(_, world)| world.upgrade()).map(Guest)
    }

    pub(crate) fn add_world(&self, world: World, guest: &Guest) {
        self.0.worlds.all.borrow_mut().retain(|(_, earlier)| earlier.strong_count() > 0);
        self.0.worlds.all.borrow_mut().push((world, Rc::downgrade(&guest.0)));
    }

    pub(super) fn drop_worlds(&self) {
        drop(self.0.worlds.owned.take());
    }
}
