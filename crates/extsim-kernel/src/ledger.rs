use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResourceKind {
    FileHandle,
    Process,
    Subscription,
    Timer,
    Operation,
}

impl ResourceKind {
    pub const ALL: &[ResourceKind] =
        &[Self::FileHandle, Self::Process, Self::Subscription, Self::Timer, Self::Operation];

    pub fn name(self) -> &'static str {
        match self {
            Self::FileHandle => "file-handle",
            Self::Process => "process",
            Self::Subscription => "subscription",
            Self::Timer => "timer",
            Self::Operation => "operation",
        }
    }
}

/// Something that was opened and has to be closed. It displays as one line of a leak report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    pub kind: ResourceKind,
    /// Which one it is, such as `setInterval, 500 ms` or `backend.rates`.
    pub detail: Option<String>,
    /// Who opened it, such as `plugin clerk` or `worker`.
    pub owner: Option<String>,
    /// The source line that opened it.
    pub site: Option<String>,
}

impl Resource {
    pub fn new(kind: ResourceKind) -> Resource {
        Resource { kind, detail: None, owner: None, site: None }
    }

    pub fn detail(self, detail: impl Into<String>) -> Resource {
        Resource { detail: Some(detail.into()), ..self }
    }

    pub fn owner(self, owner: impl Into<String>) -> Resource {
        Resource { owner: Some(owner.into()), ..self }
    }

    pub fn site(self, site: Option<String>) -> Resource {
        Resource { site, ..self }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.kind.name())?;
        if let Some(detail) = &self.detail {
            write!(out, " ({detail})")?;
        }
        match (&self.owner, &self.site) {
            (Some(owner), Some(site)) => write!(out, ", opened by {owner} at {site}"),
            (Some(owner), None) => write!(out, ", opened by {owner}"),
            (None, Some(site)) => write!(out, ", opened at {site}"),
            (None, None) => Ok(()),
        }
    }
}

/// Names one entry of a [`Ledger`], and is never reused by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u64);

/// What is open, and who opened it. Whatever is still here at the end has leaked.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    opened: u64,
    entries: BTreeMap<Ticket, Resource>,
}

impl Ledger {
    pub fn open(&mut self, resource: Resource) -> Ticket {
        self.opened += 1;
        let ticket = Ticket(self.opened);
        self.entries.insert(ticket, resource);
        ticket
    }

    /// Gives `None` if the entry was closed before.
    pub fn close(&mut self, ticket: Ticket) -> Option<Resource> {
        self.entries.remove(&ticket)
    }

    pub fn get(&self, ticket: Ticket) -> Option<&Resource> {
        self.entries.get(&ticket)
    }

    /// What is open, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Ticket, &Resource)> {
        self.entries.iter().map(|(&ticket, resource)| (ticket, resource))
    }

    pub fn count(&self, kind: ResourceKind) -> usize {
        self.entries.values().filter(|resource| resource.kind == kind).count()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
