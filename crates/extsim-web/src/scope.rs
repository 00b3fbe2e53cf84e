//! Which kind of global a realm has.

use crate::page::Page;
use crate::page::scripts::page_directives;
use crate::worker::Stage;
use extsim_browser::csp::ScriptDirective;
use extsim_package::World;
use extsim_realm::try_state;
use rquickjs::Ctx;
use std::rc::Rc;
use url::Url;

/// A kind of global, its URL and its policy on eval, which is allowed unless refused.
#[derive(Clone)]
pub struct Scope {
    pub(crate) kind: Kind,
    url: Url,
    pub(crate) eval_refusal: Option<String>,
    pub(crate) directive: Option<ScriptDirective>,
    pub(crate) policy: Policy,
}

/// Whose rules a scope follows, where those of the script harness differ from Chromium's on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    Chromium,
    /// Timers check their arguments, are never clamped, and fail to [`Host::timer_failed`](crate::Host::timer_failed).
    /// `performance` has only `timeOrigin` and `now`, and `Date` is in the machine's time zone.
    Harness,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// With the stage at which its script runs.
    ServiceWorker(Stage),
    Window(Page, World),
    Bare(Vec<String>),
}

impl Scope {
    fn new(kind: Kind, url: Url) -> Scope {
        Scope { kind, url, eval_refusal: None, directive: None, policy: Policy::Chromium }
    }

    /// The worker whose main script is at `url`, before it is installed.
    pub fn service_worker(url: Url) -> Scope {
        Scope::new(Kind::ServiceWorker(Stage::Parsed), url)
    }

    /// A worker that was activated earlier, and now starts again.
    pub fn restarted_service_worker(url: Url) -> Scope {
        Scope::new(Kind::ServiceWorker(Stage::Activated), url)
    }

    /// One world of a page. All the worlds of a page share one engine.
    pub fn window(page: &Page, world: World) -> Scope {
        let scope = Scope::new(Kind::Window(page.clone(), world), page.url().clone());
        match page_directives(page).into_iter().find(|directive| world == World::Main && !directive.allows_eval()) {
            Some(ScriptDirective(directive)) => scope.refuse_eval(&directive),
            None => scope,
        }
    }

    /// A plain global object that has only the named web globals, such as `console` and `setTimeout`.
    pub fn bare(url: Url, globals: &[&str]) -> Scope {
        Scope::new(Kind::Bare(globals.iter().map(|&name| name.into()).collect()), url)
    }

    /// Puts its scripts under a directive such as `script-src 'self'`, which does not allow `eval`.
    #[must_use]
    pub fn refuse_eval(self, directive: &str) -> Scope {
        let message = format!(
            "Evaluating a string as JavaScript violates the following Content Security Policy directive because \
             'unsafe-eval' is not an allowed source of script: {directive}\".\n"
        );
        Scope { directive: Some(ScriptDirective(directive.into())), ..self }.refuse_eval_saying(message)
    }

    /// Refuses to make code from strings, with this as the message of the `EvalError`.
    #[must_use]
    pub fn refuse_eval_saying(self, message: impl Into<String>) -> Scope {
        Scope { eval_refusal: Some(message.into()), ..self }
    }

    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Scope {
        Scope { policy, ..self }
    }

    /// The scope of the realm that `ctx` belongs to, which must be a [`Guest`](crate::Guest).
    pub fn of(ctx: &Ctx<'_>) -> Rc<Scope> {
        try_state(ctx).expect("the realm is a guest")
    }

    /// The URL of the worker's script or of the document.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// As [`url`](Scope::url), with the fragment that a document has moved to since.
    pub(crate) fn location(&self) -> Url {
        if let Kind::Window(page, _) = &self.kind { page.location() } else { self.url.clone() }
    }

    /// What relative URLs are resolved against.
    pub fn base_url(&self) -> Url {
        if let Kind::Window(page, _) = &self.kind { page.base_url() } else { self.url.clone() }
    }

    /// A URL with the origin that its requests come from.
    pub(crate) fn initiator(&self) -> Url {
        match &self.kind {
            Kind::Window(page, _) if page.origin().is_opaque() => Url::parse("about:blank").expect("a valid URL"),
            Kind::Window(page, _) => page.origin().source().clone(),
            _ => self.url.clone(),
        }
    }

    /// As `self.origin` gives it.
    pub(crate) fn origin(&self) -> String {
        match &self.kind {
            Kind::Window(page, _) => page.origin().to_string(),
            _ => extsim_browser::net::origin_of(&self.url),
        }
    }

    pub(crate) fn world(&self) -> World {
        if let Kind::Window(_, world) = self.kind { world } else { World::Main }
    }

    pub fn is_service_worker(&self) -> bool {
        matches!(self.kind, Kind::ServiceWorker(_))
    }

    /// Whether it is a secure context, which has more of the web's features.
    pub fn is_secure(&self) -> bool {
        let url = if let Kind::Window(page, _) = &self.kind { page.origin().source() } else { &self.url };
        extsim_browser::net::is_trustworthy(url)
    }

    /// The interface that Chromium's messages name for a global function.
    pub(crate) fn interface_name(&self) -> &'static str {
        if self.is_service_worker() { "WorkerGlobalScope" } else { "Window" }
    }
}
