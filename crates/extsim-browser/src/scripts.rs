//! Which code a context may load and run.

use crate::csp::ScriptDirective;
use crate::net::{Mode, Request, RequestKind};
use crate::protocol::Role;
use crate::{Browser, ContextId};
use std::sync::Arc;
use url::Url;

/// What Chromium holds an unpacked extension to, whatever its manifest says.
const LEAST_POLICY: &str =
    "script-src 'self' 'wasm-unsafe-eval' 'inline-speculation-rules' http://localhost:* http://127.0.0.1:*";
/// Stands for the host that Chromium draws anew for the extension at each start.
const DYNAMIC_HOST: &str = "00000000-0000-4000-8000-000000000000";

impl Browser {
    /// The directive that keeps a context from running `eval` and inline scripts, if one does.
    pub fn script_directive(&self, context: ContextId) -> Option<String> {
        if let Some(policy) = self.user_script_rules(context.world).and_then(|rules| rules.csp) {
            return ScriptDirective::of(&policy).filter(|it| !it.allows_eval()).map(|directive| directive.0);
        }
        match self.role(context) {
            Role::Worker => Some(LEAST_POLICY.into()),
            Role::ContentScript => Some(format!("{LEAST_POLICY} chrome-extension://{DYNAMIC_HOST}/")),
            Role::ExtensionPage | Role::Offscreen => {
                let declared = ScriptDirective::of(&self.extension.manifest().content_security_policy);
                Some(declared.map_or(LEAST_POLICY.into(), |directive| directive.0))
            }
            Role::WebPage => None,
        }
    }

    /// The text of a script that the code at `initiator` asks for, or why it cannot have it.
    pub fn read_script(
        &mut self,
        context: ContextId,
        initiator: &Url,
        url: &Url,
        is_module: bool,
    ) -> Result<Arc<str>, String> {
        if self.role(context) != Role::WebPage && !self.is_extension_url(url) {
            return Err("the content security policy allows only the extension's own scripts".into());
        }
        if context.is_worker() && !self.admit_worker_script(url) {
            return Err("an installed worker can only import what it imported while it was installed".into());
        }
        let mut request = Request::new(RequestKind::Script, url.clone(), Some(initiator.clone()));
        request.client = Some(context.owner);
        if is_module {
            (request.mode, request.credentials) = (Mode::Cors, crate::net::Credentials::SameOrigin);
        }
        let response = self.fetch(&request).result.map_err(|error| error.to_string())?;
        if !response.is_ok() {
            return Err(format!("the server answered {} {}", response.status, response.status_text));
        }
        Ok(response.text().into())
    }
}
