//! Who reads or sets cookies, and from inside which site.

use crate::net::{Request, RequestKind};
use crate::{Browser, Owner};
use url::{Host, Url};

/// How near whoever asks is to the cookie's site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    /// Cross-site while third-party cookies are blocked, which leaves only the partitioned ones.
    Walled,
    CrossSite,
    /// Another site has posted a form to it, in a top frame.
    PostedTo,
    LinkedTo,
    SameSite,
}

/// The part of the jar that `Partitioned` cookies are kept in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partition {
    pub top_level_site: String,
    pub has_cross_site_ancestor: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub(super) url: Url,
    pub(super) closeness: Closeness,
    pub(super) partition: Option<Partition>,
    pub(super) is_script: bool,
}

impl Access {
    /// That of the browser itself, which neither `SameSite` nor `HttpOnly` holds back.
    pub fn unrestricted(url: Url, partition: Option<Partition>) -> Access {
        Access { url, closeness: Closeness::SameSite, partition, is_script: false }
    }

    fn from_inside(browser: &Browser, url: Url, mut partition: Partition) -> Access {
        partition.has_cross_site_ancestor |= site_of(&url) != partition.top_level_site;
        let is_exempt = || partition.top_level_site == site_of(&browser.extension.url(""));
        let closeness = match partition.has_cross_site_ancestor {
            false => Closeness::SameSite,
            true if browser.allows_third_party_cookies() || is_exempt() => Closeness::CrossSite,
            true => Closeness::Walled,
        };
        Access { url, closeness, partition: Some(partition), is_script: false }
    }
}

/// The name that somebody has registered, such as `example.co.uk`. An address and a public suffix have none.
pub(crate) fn registrable_domain(host: &str) -> Option<&str> {
    psl::domain_str(host).filter(|_| matches!(Host::parse(host), Ok(Host::Domain(_))))
}

/// A URL's scheme and registrable domain, such as `https://example.co.uk`.
pub(crate) fn site_of(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    format!("{}://{}", url.scheme(), registrable_domain(host).unwrap_or(host))
}

impl Browser {
    /// The partition of a document or of the worker.
    pub(crate) fn partition_of(&self, owner: Owner) -> Partition {
        let lineage = owner.main_world().document().into_iter().flat_map(|id| self.lineage(id));
        let sites: Vec<_> = lineage.map(|document| site_of(document.origin.source())).collect();
        let top_level_site = sites.last().cloned().unwrap_or_else(|| site_of(&self.extension.url("")));
        Partition { has_cross_site_ancestor: sites.iter().any(|site| *site != top_level_site), top_level_site }
    }

    /// Whether a content setting keeps cookies from an access by `client`.
    pub(super) fn blocks(&self, access: &Access, client: Option<Owner>) -> bool {
        let top = client.and_then(|owner| self.lineage(owner.main_world().document()?).last());
        self.content_setting("cookies", &access.url, top.map_or(&access.url, |top| top.origin.source())) == "block"
    }

    /// `None` for a document with an opaque origin.
    pub(super) fn script_access(&self, owner: Owner) -> Option<Access> {
        let document = self.document(owner.main_world().document()?).filter(|it| !it.origin.is_opaque())?;
        let url = document.scripted_url().clone();
        Some(Access { is_script: true, ..Access::from_inside(self, url, self.partition_of(owner)) })
    }

    pub(super) fn request_access(&self, request: &Request) -> Access {
        let Request { url, initiator, client, .. } = request;
        let partition = match client {
            Some(owner) => self.partition_of(*owner),
            None => {
                let top = initiator.as_ref().filter(|_| request.kind != RequestKind::Navigation).unwrap_or(url);
                Partition { top_level_site: site_of(top), has_cross_site_ancestor: false }
            }
        };
        let mut access = Access::from_inside(self, url.clone(), partition);
        match initiator {
            Some(initiator) if self.is_extension_url(initiator) && self.grants.has_host_access(url) => {
                access.closeness = Closeness::SameSite;
            }
            Some(initiator) if site_of(initiator) != site_of(url) => {
                let is_safe = matches!(request.method.as_str(), "GET" | "HEAD");
                access.closeness =
                    access.closeness.min(if is_safe { Closeness::LinkedTo } else { Closeness::PostedTo });
            }
            _ => {}
        }
        access
    }
}
