use super::{NetError, Request, Response};

/// Sees each leg of a request to a server, and may change it. The default does neither.
pub(crate) trait Interceptor {
    /// Can end the leg before it begins, with an error or a redirect of its own.
    fn before_request(&mut self, _request: &Request) -> Option<Result<Response, NetError>> {
        None
    }

    /// `origin` is what the server is told of a request under CORS.
    fn before_send(&mut self, _request: &mut Request, _origin: Option<&str>) {}

    fn after_preflight(&mut self, _preflight: &Request, _response: &mut Response) {}

    /// Comes before the checks of CORS.
    fn after_headers(&mut self, _request: &Request, response: Response) -> Result<Response, NetError> {
        Ok(response)
    }

    /// Whether this leg's response is a redirect of the interceptor's own, which no check applies to.
    fn is_redirecting(&self) -> bool {
        false
    }

    fn on_redirect(&mut self, _response: &Response, _next: &url::Url) {}

    fn on_end(&mut self, _error: Option<&NetError>) {}
}

impl Interceptor for () {}
