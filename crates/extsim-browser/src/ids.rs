use extsim_package::World;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TabId(pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WindowId(pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocumentId(pub u32);

/// The form that extensions see: 32 hexadecimal digits.
impl fmt::Display for DocumentId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "D0C{:029X}", self.0)
    }
}

/// Pairs a call with its reply. The caller picks it, and it is unique within the caller's context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallId(pub u32);

/// Pairs an injection with its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InjectionId(pub u32);

/// Something that opens, runs code and closes. It has one ordered connection to the browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// One life of the service worker, counted from 1.
    Worker(u32),
    Document(DocumentId),
    /// A context that an embedder has seeded, as a party to messages. It can close while its document stays.
    Seeded(u32),
}

impl Owner {
    pub const fn main_world(self) -> ContextId {
        ContextId { owner: self, world: World::Main }
    }
}

/// One JavaScript global: the worker, or one world of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ContextId {
    pub owner: Owner,
    pub world: World,
}

impl ContextId {
    pub fn is_worker(self) -> bool {
        matches!(self.owner, Owner::Worker(_))
    }

    pub fn document(self) -> Option<DocumentId> {
        match self.owner {
            Owner::Document(id) => Some(id),
            Owner::Worker(_) | Owner::Seeded(_) => None,
        }
    }
}
