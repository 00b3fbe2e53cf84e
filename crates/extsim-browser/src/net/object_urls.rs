//! `blob:` URLs. Each lasts until it is revoked or its maker closes.

use super::{Headers, NetError, Network, Request, Response, origin_of, without_fragment};
use crate::Owner;
use std::sync::Arc;
use url::Url;

#[derive(Clone, Debug)]
pub(super) struct Object {
    owner: Owner,
    origin: String,
    mime_type: String,
    bytes: Arc<[u8]>,
}

impl Network {
    /// Serves `bytes` to `origin` at a new URL that ends in `id`, and gives that URL.
    pub fn add_object_url(
        &mut self,
        owner: Owner,
        origin: &str,
        id: &str,
        mime_type: &str,
        bytes: Arc<[u8]>,
    ) -> String {
        let url = format!("blob:{origin}/{id}");
        self.objects.insert(url.clone(), Object { owner, origin: origin.into(), mime_type: mime_type.into(), bytes });
        url
    }

    /// Does nothing unless `origin` made the URL.
    pub fn revoke_object_url(&mut self, origin: &str, url: &str) {
        if self.objects.get(url).is_some_and(|object| object.origin == origin) {
            self.objects.remove(url);
        }
    }

    pub(crate) fn revoke_object_urls(&mut self, owner: Owner) {
        self.objects.retain(|_, object| object.owner != owner);
    }

    pub(super) fn read_object(&self, request: &Request) -> Result<Response, NetError> {
        let object = self.objects.get(without_fragment(&request.url)).ok_or(NetError::FILE_NOT_FOUND)?;
        let is_foreign = |initiator: &Url| origin_of(initiator) != object.origin;
        if request.method != "GET" || request.initiator.as_ref().is_some_and(is_foreign) {
            return Err(NetError::FAILED);
        }
        let headers = [("content-length", object.bytes.len().to_string()), ("content-type", object.mime_type.clone())];
        Ok(Response::new(request.url.clone(), 200, Headers::from_iter(headers), object.bytes.clone()))
    }
}
