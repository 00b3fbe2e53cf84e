//! What a document may reach and do.

use crate::DocumentId;
use crate::net::{origin_of, same_origin};
use std::fmt;
use url::Url;

/// A document's origin. It displays as `self.origin` does.
#[derive(Clone, Debug)]
pub struct Origin {
    url: Url,
    /// An opaque origin is told from others by the first document that had it.
    opaque: Option<DocumentId>,
}

impl Origin {
    /// `about:blank` and `about:srcdoc` have their creator's.
    pub fn new(document: DocumentId, url: &Url, creator: Option<&Origin>, sandbox: Sandbox) -> Origin {
        let mut origin = match (url.scheme(), creator) {
            ("about", Some(creator)) => creator.clone(),
            ("data", Some(creator)) => Origin { url: creator.url.clone(), opaque: Some(document) },
            (scheme, _) => Origin { url: url.clone(), opaque: matches!(scheme, "about" | "data").then_some(document) },
        };
        if !sandbox.allows(Sandbox::SAME_ORIGIN) {
            origin.opaque = Some(document);
        }
        origin
    }

    /// The document's URL, or for an `about:` or `data:` document that of the page that it comes from.
    pub fn source(&self) -> &Url {
        &self.url
    }

    pub fn is_opaque(&self) -> bool {
        self.opaque.is_some()
    }

    pub fn is_same_as(&self, other: &Origin) -> bool {
        self.opaque == other.opaque && (self.is_opaque() || same_origin(&self.url, &other.url))
    }

    pub fn is_that_of(&self, url: &Url) -> bool {
        !self.is_opaque() && same_origin(&self.url, url)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_opaque() { formatter.write_str("null") } else { formatter.write_str(&origin_of(&self.url)) }
    }
}

/// A set of things that a document is kept from. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sandbox(u8);

impl Sandbox {
    pub const FORMS: Sandbox = Sandbox(1);
    pub const MODALS: Sandbox = Sandbox(2);
    pub const POPUPS: Sandbox = Sandbox(4);
    pub const POPUPS_ESCAPE: Sandbox = Sandbox(8);
    pub const SAME_ORIGIN: Sandbox = Sandbox(16);
    pub const SCRIPTS: Sandbox = Sandbox(32);
    pub const TOP_NAVIGATION: Sandbox = Sandbox(64);

    const TOKENS: [(&str, Sandbox); 7] = [
        ("allow-forms", Sandbox::FORMS),
        ("allow-modals", Sandbox::MODALS),
        ("allow-popups", Sandbox::POPUPS),
        ("allow-popups-to-escape-sandbox", Sandbox::POPUPS_ESCAPE),
        ("allow-same-origin", Sandbox::SAME_ORIGIN),
        ("allow-scripts", Sandbox::SCRIPTS),
        ("allow-top-navigation", Sandbox::TOP_NAVIGATION),
    ];

    /// Reads the value of a `sandbox` attribute.
    pub fn parse(tokens: &str) -> Sandbox {
        let is_listed = |token: &str| tokens.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(token));
        let refused = Sandbox::TOKENS.iter().filter(|(token, _)| !is_listed(token));
        refused.fold(Sandbox::default(), |all, (_, one)| all.and(*one))
    }

    /// What the `sandbox` directive of a content security policy sets.
    pub(crate) fn of_policy(policy: &str) -> Sandbox {
        let directive = policy.split(';').find(|it| it.split_ascii_whitespace().next() == Some("sandbox"));
        directive.map(Sandbox::parse).unwrap_or_default()
    }

    #[must_use]
    pub fn and(self, other: Sandbox) -> Sandbox {
        Sandbox(self.0 | other.0)
    }

    pub fn allows(self, what: Sandbox) -> bool {
        self.0 & what.0 == 0
    }
}
