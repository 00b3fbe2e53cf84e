//! Where a new channel leads, and what its receivers learn about the sender.

use super::NO_RECEIVER;
use crate::channel::{Notice, Purpose, Target};
use crate::documents::Document;
use crate::protocol::Role;
use crate::{Browser, Context, ContextId, ContextKind};
use extsim_package::World;
use serde_json::{Value, json};

pub(super) struct Route {
    target: Target,
    pub reaches_worker: bool,
    pub has_gesture: bool,
    pub offer: Notice,
}

impl Route {
    pub fn new(browser: &Browser, opener: ContextId, target: &Target, purpose: Purpose) -> Result<Route, &'static str> {
        let is_external = browser.role(opener) == Role::WebPage;
        match target {
            Target::NativeHost(name) => return Err(native_host_error(name)),
            Target::Extension(id) if id != browser.extension.id() => return Err(NO_RECEIVER),
            _ if is_external && !browser.is_connectable(opener) => return Err(NO_RECEIVER),
            // Chromium never shows a sender whose tab has closed: it has dropped the message by then.
            _ if has_lost_its_tab(browser, opener) => return Err(NO_RECEIVER),
            _ => {}
        }
        let event = match (&purpose, is_external) {
            (Purpose::Message(_), _) if opener.world.is_for_user_scripts() => "runtime.onUserScriptMessage",
            (Purpose::Port { .. }, _) if opener.world.is_for_user_scripts() => "runtime.onUserScriptConnect",
            (Purpose::Message(_), false) => "runtime.onMessage",
            (Purpose::Message(_), true) => "runtime.onMessageExternal",
            (Purpose::Port { .. }, false) => "runtime.onConnect",
            (Purpose::Port { .. }, true) => "runtime.onConnectExternal",
        };
        let reaches_worker =
            matches!(target, Target::Extension(_)) && !opener.is_worker() && !browser.worker.is_embedder();
        let offer = Notice::Offer { event, sender: sender(browser, opener, target), purpose };
        Ok(Route { target: target.clone(), reaches_worker, has_gesture: browser.has_gesture(opener), offer })
    }

    /// The contexts that may listen, other than the worker. A document's world need not exist: then the driver refuses for it.
    pub fn pages(&self, browser: &Browser, opener: ContextId) -> Vec<ContextId> {
        let is_target = |candidate: &&Document| match &self.target {
            Target::Tab { tab, frame, document } => {
                candidate.tab() == Some(*tab)
                    && frame.is_none_or(|frame| frame == i64::from(candidate.frame))
                    && document.as_ref().is_none_or(|id| candidate.is_named(id))
            }
            _ => browser.is_own_page(candidate),
        };
        if browser.worker.is_embedder() {
            let own_document = document_of(browser, opener).map(|document| document.id);
            let hears = |context: &&Context| match self.target {
                Target::Tab { .. } => document_of(browser, context.id).is_some_and(|document| is_target(&document)),
                _ => {
                    context.kind != ContextKind::ContentScript
                        && (own_document.is_none() || context.document != own_document)
                }
            };
            return browser.open_contexts().filter(hears).map(|it| it.id).filter(|id| *id != opener).collect();
        }
        let contexts = |document: &Document| {
            let (owner, is_own) = (document.owner(), browser.is_own_page(document));
            let of_user_scripts = browser.configured_worlds().filter(move |(_, rules)| rules.has_messaging && !is_own);
            let worlds = [if is_own { World::Main } else { World::Isolated }].into_iter();
            worlds.chain(of_user_scripts.map(|(world, _)| world)).map(move |world| ContextId { owner, world })
        };
        browser.documents().filter(is_target).flat_map(contexts).filter(|context| *context != opener).collect()
    }
}

fn document_of(browser: &Browser, context: ContextId) -> Option<&Document> {
    browser.document(context.document().or_else(|| browser.context_with_id(context)?.document)?)
}

fn has_lost_its_tab(browser: &Browser, context: ContextId) -> bool {
    document_of(browser, context).and_then(Document::tab).is_some_and(|tab| browser.tab(tab).is_err())
}

impl Browser {
    /// Whether `externally_connectable` lists the page that a context is in.
    pub fn is_connectable(&self, page: ContextId) -> bool {
        let allowed = self.extension.manifest().externally_connectable.as_ref();
        allowed.zip(document_of(self, page)).is_some_and(|(allowed, document)| allowed.matches(&document.url))
    }
}

/// The simulated machine has no native messaging host.
fn native_host_error(name: &str) -> &'static str {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '_'));
    if name.split('.').all(is_word) {
        "Specified native messaging host not found."
    } else {
        "Invalid native messaging host name specified."
    }
}

/// A `runtime.MessageSender`.
fn sender(browser: &Browser, opener: ContextId, target: &Target) -> Value {
    let is_external = browser.role(opener) == Role::WebPage;
    let extension = &browser.extension;
    let mut sender = if is_external { json!({}) } else { json!({ "id": extension.id() }) };
    let Some(document) = document_of(browser, opener) else {
        let script = extension.manifest().background.as_ref().map(|it| extension.url(&it.service_worker));
        if let Some(script) = browser.context_with_id(opener).and_then(|it| it.script_url.clone()).or(script) {
            sender["url"] = script.as_str().into();
        }
        if let Target::Tab { .. } = target {
            sender["origin"] = extension.origin().into();
        }
        return sender;
    };
    sender["url"] = document.url.as_str().into();
    sender["origin"] = browser.origin_of(document).into();
    if let Some(tab) = document.tab() {
        sender["frameId"] = document.frame.into();
        sender["documentId"] = document.name.clone().into();
        sender["documentLifecycle"] = "active".into();
        // A tab that makes contact shows its URL and title, whatever the permissions are.
        sender["tab"] = browser.tab_json_showing(tab, |_| true);
    }
    sender
}
