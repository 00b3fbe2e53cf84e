//! Loads the images that `action` and `notifications` are given by URL.

use crate::net::{Request, RequestKind};
use crate::{Browser, ContextId};
use imagesize::ImageType;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImageError {
    NotLoaded,
    NotAnImage,
}

/// Checks that an image loads and has a format that Chromium decodes. As in Chromium, a relative path starts at the
/// caller's own script or page, and a worker can use neither SVG nor another origin without CORS.
pub(super) fn load(browser: &mut Browser, from: ContextId, path: &str) -> Result<(), ImageError> {
    if !browser.settings.policy.reads_files {
        return Ok(());
    }
    let base = match from.document().and_then(|id| browser.document(id)) {
        Some(document) => document.url.clone(),
        None => {
            let worker = browser.extension.manifest().background.as_ref();
            browser.extension.url(worker.map_or("", |worker| &worker.service_worker))
        }
    };
    let url = base.join(path).map_err(|_| ImageError::NotLoaded)?;
    let response = browser.fetch(&Request::new(RequestKind::Fetch, url, Some(base))).result;
    let response = response.ok().filter(|response| response.status < 300).ok_or(ImageError::NotLoaded)?;
    let is_svg = response.mime_type().is_some_and(|mime| mime == "image/svg+xml");
    use ImageType::*;
    let is_bitmap = matches!(imagesize::image_type(&response.body), Ok(Bmp | Gif | Heif(_) | Ico | Jpeg | Png | Webp));
    if is_bitmap || is_svg && !from.is_worker() { Ok(()) } else { Err(ImageError::NotAnImage) }
}
