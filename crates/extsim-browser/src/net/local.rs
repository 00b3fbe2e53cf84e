//! The schemes that the browser answers with no server.

use std::sync::Arc;

use data_url::DataUrl;
use extsim_package::Extension;

use super::response::type_of_file;
use super::{Headers, NetError, Request, Response, belongs_to};

pub(super) fn extension_resource(request: &Request, extension: &Extension) -> Result<Response, NetError> {
    let path = request.url.path();
    let is_shut_out =
        |initiator| !belongs_to(initiator, extension) && !extension.manifest().is_web_accessible(path, initiator);
    if !belongs_to(&request.url, extension) || request.initiator.as_ref().is_some_and(is_shut_out) {
        return Err(NetError::BLOCKED_BY_CLIENT);
    }
    let body = extension.files().read_url_path(path).map_err(|_| NetError::FILE_NOT_FOUND)?;
    Ok(found(request, type_of_file(path), body))
}

pub(super) fn data(request: &Request) -> Result<Response, NetError> {
    let data = DataUrl::process(request.url.as_str()).map_err(|_| NetError::INVALID_URL)?;
    let (body, _fragment) = data.decode_to_vec().map_err(|_| NetError::INVALID_URL)?;
    let body = if request.method == "HEAD" { Arc::default() } else { body.into() };
    Ok(found(request, &data.mime_type().to_string(), body))
}

pub(super) fn about(request: &Request) -> Result<Response, NetError> {
    match request.url.path() {
        "blank" => Ok(found(request, "text/html", Arc::default())),
        _ => Err(NetError::INVALID_URL),
    }
}

fn found(request: &Request, content_type: &str, body: Arc<[u8]>) -> Response {
    Response::new(request.url.clone(), 200, Headers::from_iter([("content-type", content_type)]), body)
}
