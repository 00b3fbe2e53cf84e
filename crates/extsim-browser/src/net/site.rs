use std::path::{Path, PathBuf};
use std::sync::Arc;

use extsim_package::{FileError, Files};
use url::{Origin, Position, Url};

use super::response::type_of_file;
use super::{Headers, Response};

/// Why a folder cannot be served.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    #[error("{0} is not an origin: give only http or https, a host and maybe a port, as in https://example.com")]
    NotAnOrigin(String),
    #[error("{} is not a folder", .0.display())]
    NotAFolder(PathBuf),
}

/// A folder behind a plain file server.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub origin: Origin,
    files: Arc<Files>,
}

impl Site {
    pub(super) fn open(origin: &Url, folder: &Path) -> Result<Site, SiteError> {
        if !matches!(origin.scheme(), "http" | "https") || &origin[Position::BeforePath..] != "/" {
            return Err(SiteError::NotAnOrigin(origin.to_string()));
        }
        if !folder.is_dir() {
            return Err(SiteError::NotAFolder(folder.into()));
        }
        Ok(Site { origin: origin.origin(), files: Arc::new(Files::folder(folder)) })
    }

    pub(super) fn serves(&self, url: &Url) -> bool {
        self.origin == url.origin()
    }

    pub(super) fn answer(&self, url: &Url) -> Response {
        let index = if url.path().ends_with('/') { "index.html" } else { "" };
        let path = format!("{}{index}", url.path());
        let (status, content_type, body) = match self.files.read_url_path(&path) {
            Ok(body) => (200, format!("{}; charset=utf-8", type_of_file(&path)), body),
            Err(FileError::NotFound(_) | FileError::Outside(_)) => (404, "text/plain".into(), Arc::from(*b"Not Found")),
            Err(error) => (500, "text/plain".into(), error.to_string().into_bytes().into()),
        };
        Response::new(url.clone(), status, Headers::from_iter([("content-type", content_type)]), body)
    }
}
