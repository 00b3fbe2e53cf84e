use std::sync::Arc;

use data_url::mime::Mime;
use encoding_rs::{Encoding, UTF_8};
use url::Url;

use super::Headers;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Response {
    /// Where the last redirect led, with its fragment.
    pub url: Url,
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
    pub body: Arc<[u8]>,
    pub r#type: ResponseType,
    pub redirected: bool,
}

/// What a script sees of a response, apart from its headers and its body. A script may have made it.
#[derive(Clone, Debug)]
pub struct ResponseHead {
    /// As `Response.type` gives it.
    pub kind: &'static str,
    pub url: String,
    pub redirected: bool,
    pub status: u16,
    pub status_text: String,
}

impl ResponseHead {
    pub fn new(status: u16) -> ResponseHead {
        ResponseHead { kind: "default", url: String::new(), redirected: false, status, status_text: String::new() }
    }
}

/// How much of a response its initiator may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResponseType {
    Basic,
    Cors,
    Opaque,
    OpaqueRedirect,
}

impl Response {
    /// A response as a server sends it, with the usual text for its status.
    pub fn new(url: Url, status: u16, headers: Headers, body: Arc<[u8]>) -> Response {
        let reason = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        let status_text = reason.unwrap_or_default().into();
        Response { url, status, status_text, headers, body, r#type: ResponseType::Basic, redirected: false }
    }

    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The content type without its parameters, in lower case, such as `text/html`.
    pub fn mime_type(&self) -> Option<String> {
        self.content_type().map(|mime| format!("{}/{}", mime.type_, mime.subtype))
    }

    /// The body as a page or a script is decoded: by its byte-order mark, its declared charset, or as UTF-8.
    pub fn text(&self) -> String {
        let declared = || Encoding::for_label(self.content_type()?.get_parameter("charset")?.as_bytes());
        declared().unwrap_or(UTF_8).decode(&self.body).0.into_owned()
    }

    pub fn is_redirect(status: u16) -> bool {
        matches!(status, 301 | 302 | 303 | 307 | 308)
    }

    pub fn forbids_body(status: u16) -> bool {
        matches!(status, 101 | 103 | 204 | 205 | 304)
    }

    fn content_type(&self) -> Option<Mime> {
        self.headers.values("content-type").last()?.parse().ok()
    }
}

/// The content type that a file's name implies.
pub fn type_of_file(path: &str) -> &'static str {
    match mime_guess::from_path(path).first_raw() {
        // The library's names for these are older than Chromium's.
        Some("application/javascript") => "text/javascript",
        Some("text/x-markdown") => "text/markdown",
        guess => guess.unwrap_or("application/octet-stream"),
    }
}
