//! The simulated network: folders served as sites, canned responses, and the extension's own files.
//!
//! [`Network::fetch`] answers a [`Request`] at once and says how long the answer takes to arrive; the caller
//! schedules it. No socket is ever opened.

mod address;
mod canned;
mod cors;
mod error;
mod forbidden;
mod headers;
mod intercept;
mod load;
mod local;
mod multipart;
mod object_urls;
mod request;
mod response;
mod routes;
mod site;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use extsim_package::Extension;
use url::Url;

pub(crate) use address::referrer_of;
pub use address::{is_trustworthy, origin_of, parse_url, same_origin};
pub use canned::CannedResponse;
pub use cors::is_safelisted_request_header;
pub use error::NetError;
pub use forbidden::{is_forbidden_method, is_forbidden_request_header};
pub use headers::{Headers, USER_AGENT};
pub(crate) use intercept::Interceptor;
pub use multipart::{Part, parts_of};
pub use request::{Credentials, Mode, Redirect, Request, RequestKind};
pub use response::{Response, ResponseHead, ResponseType, type_of_file};
pub use routes::{GlobError, Ruling, UrlGlob, Verdict};
pub use site::SiteError;

/// Every server that a simulation can reach. Clones share their contents.
#[derive(Clone, Debug, Default)]
pub struct Network {
    canned: Arc<Vec<CannedResponse>>,
    sites: Arc<Vec<site::Site>>,
    objects: BTreeMap<String, object_urls::Object>,
    routes: routes::Routes,
    pub(crate) is_offline: bool,
}

/// How a request ends, and when.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub result: Result<Response, NetError>,
    /// The sum of the delays of the canned responses on the way.
    pub delay: Duration,
}

/// Where the `Cookie` header of a request comes from, and where `Set-Cookie` goes.
pub(crate) trait CookieStore {
    /// Empty if there are none.
    fn header_for(&mut self, request: &Request) -> String;
    fn store(&mut self, request: &Request, response: &Response);
}

impl Network {
    /// Serves `folder` as `origin`, in place of any folder given for it before.
    pub fn add_site(&mut self, origin: &Url, folder: &Path) -> Result<(), SiteError> {
        let site = site::Site::open(origin, folder)?;
        let sites = Arc::make_mut(&mut self.sites);
        sites.retain(|earlier| !earlier.serves(origin));
        sites.push(site);
        Ok(())
    }

    /// The front page of each site.
    pub fn site_urls(&self) -> Vec<Url> {
        self.sites.iter().filter_map(|site| site.origin.ascii_serialization().parse().ok()).collect()
    }

    /// Adds a canned response. The first one that matches a request answers it, ahead of any site.
    pub fn add_response(&mut self, response: CannedResponse) {
        Arc::make_mut(&mut self.canned).push(response);
    }

    /// Carries out a request, with its preflights and redirects.
    ///
    /// `has_host_access` lifts CORS for the extension's own pages and worker. A content script gets no such favour,
    /// so give its page as the request's initiator.
    pub fn fetch(&self, request: &Request, extension: &Extension, has_host_access: &dyn Fn(&Url) -> bool) -> Outcome {
        load::run(self, request, extension, has_host_access, None, &mut ())
    }

    pub(crate) fn fetch_with(
        &self,
        request: &Request,
        extension: &Extension,
        has_host_access: &dyn Fn(&Url) -> bool,
        cookies: &mut dyn CookieStore,
        interceptor: &mut dyn Interceptor,
    ) -> Outcome {
        load::run(self, request, extension, has_host_access, Some(cookies), interceptor)
    }

    /// One round trip. Every request, preflight and redirect passes here.
    fn exchange(&self, request: &Request, extension: &Extension) -> Outcome {
        let result = match request.url.scheme() {
            "http" | "https" => return self.ask_route_or_server(request),
            "chrome-extension" => local::extension_resource(request, extension),
            "data" => local::data(request),
            "blob" => self.read_object(request),
            "about" => local::about(request),
            _ => Err(NetError::UNKNOWN_URL_SCHEME),
        };
        Outcome { result, delay: Duration::ZERO }
    }

    fn ask_server(&self, request: &Request) -> Outcome {
        if self.is_offline && !matches!(request.url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            return Outcome { result: Err(NetError::INTERNET_DISCONNECTED), delay: Duration::ZERO };
        }
        let mut outcome = canned::answer(&self.canned, request).unwrap_or_else(|| {
            let site = self.sites.iter().find(|site| site.serves(&request.url));
            let result = site.map(|site| site.answer(&request.url)).ok_or(NetError::NAME_NOT_RESOLVED);
            Outcome { result, delay: Duration::ZERO }
        });
        if let Ok(response) = &mut outcome.result
            && (request.method == "HEAD" || Response::forbids_body(response.status))
        {
            response.body = Arc::default();
        }
        outcome
    }
}

fn belongs_to(url: &Url, extension: &Extension) -> bool {
    url.scheme() == "chrome-extension" && url.host_str() == Some(extension.id())
}

fn without_fragment(url: &Url) -> &str {
    &url[..url::Position::AfterQuery]
}
