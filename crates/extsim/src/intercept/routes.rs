//! Requests that the test answers itself, and the way of a context's request past faults and routes.

use super::handlers::Question;
use super::operation::FETCH;
use crate::hub::Hub;
use crate::{Event, Fault, GlobError, Headers, NetError, Request, Simulation, Url};
use extsim_browser::net::{Outcome, RequestKind, Ruling, UrlGlob, Verdict};
use extsim_browser::protocol::Role;
use extsim_browser::{ContextId, WakeupId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

type Handler = Rc<RefCell<dyn FnMut(Route)>>;
type Then<T> = Box<dyn FnOnce(&Hub, T)>;

/// Stands for one [`Simulation::route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RouteId(u64);

#[derive(Default)]
pub(super) struct Routes {
    count: Cell<u64>,
    handlers: RefCell<BTreeMap<RouteId, (UrlGlob, Handler)>>,
    for_scripts: RefCell<Vec<(ContextId, Ruling)>>,
}

/// A request on its way through the routes, from the newest to the oldest.
struct Passage {
    asked: Request,
    /// With the changes that handlers have made.
    request: Request,
    delay: Duration,
    last_route: RouteId,
    then: Then<Ruling>,
}

/// One request, for a handler to decide on. The simulation stands still until then, so a handler may keep it and
/// decide later. Dropping it is a [`fallback`](Route::fallback).
pub struct Route(Option<(Question, Passage)>);

impl Route {
    pub fn request(&self) -> &Request {
        &self.0.as_ref().expect("only deciding takes the request").1.request
    }

    /// For changing what the next route or the server gets. Whoever made the request cannot tell.
    pub fn request_mut(&mut self) -> &mut Request {
        &mut self.0.as_mut().expect("only deciding takes the request").1.request
    }

    /// Makes the outcome arrive this much later, in virtual time.
    #[must_use]
    pub fn delay(mut self, delay: Duration) -> Route {
        self.0.iter_mut().for_each(|(_, passage)| passage.delay = passage.delay.saturating_add(delay));
        self
    }

    /// Answers as a server would, so redirects and CORS apply to the response.
    pub fn fulfill(mut self, status: u16, headers: Headers, body: impl Into<Arc<[u8]>>) {
        self.decide(Some(Verdict::Fulfill { status, headers, body: body.into() }));
    }

    pub fn abort(mut self, error: NetError) {
        self.decide(Some(Verdict::Abort(error)));
    }

    /// Sends the request to the sites and canned responses, past any older route.
    pub fn proceed(mut self) {
        self.decide(Some(Verdict::Continue(Box::new(self.request().clone()))));
    }

    /// Leaves the request to the next older route that matches, and after the last to the sites and canned responses.
    pub fn fallback(mut self) {
        self.decide(None);
    }

    fn decide(&mut self, verdict: Option<Verdict>) {
        let Some((question, passage)) = self.0.take() else { return };
        question.answer(move |hub| match verdict {
            Some(verdict) => passage.end(hub, verdict),
            None => passage.go_on(hub),
        });
    }
}

impl Drop for Route {
    fn drop(&mut self) {
        self.decide(None);
    }
}

impl Passage {
    fn go_on(self, hub: &Hub) {
        let handlers = hub.intercepts.routes.handlers.borrow();
        let next = handlers.range(..self.last_route).rfind(|(_, (pattern, _))| pattern.matches(&self.request.url));
        let next = next.map(|(id, (_, handler))| (*id, handler.clone()));
        drop(handlers);
        match next {
            Some((last_route, handler)) => {
                handler.borrow_mut()(Route(Some((hub.intercepts.questions.open(), Passage { last_route, ..self }))));
            }
            None => {
                let request = Box::new(self.request.clone());
                self.end(hub, Verdict::Continue(request));
            }
        }
    }

    fn end(self, hub: &Hub, verdict: Verdict) {
        (self.then)(hub, Ruling { asked: self.asked, verdict, delay: self.delay });
    }
}

impl Simulation {
    /// Has `handler` decide on each HTTP request whose URL matches a [glob](UrlGlob), from any context and with
    /// navigations included. The newest route that matches is asked first.
    pub fn route(&mut self, pattern: &str, handler: impl FnMut(Route) + 'static) -> Result<RouteId, GlobError> {
        let (routes, pattern) = (&self.hub.intercepts.routes, UrlGlob::new(pattern)?);
        let id = RouteId(routes.count.replace(routes.count.get() + 1));
        routes.handlers.borrow_mut().insert(id, (pattern, Rc::new(RefCell::new(handler))));
        self.hub.announce_routes();
        Ok(id)
    }

    pub fn unroute(&mut self, route: RouteId) {
        self.hub.intercepts.routes.handlers.borrow_mut().remove(&route);
        self.hub.announce_routes();
    }
}

impl Hub {
    /// Carries out a context's request. `then` gets its outcome before the next task runs, unless a fault drops it.
    pub(crate) fn fetch(&self, from: ContextId, request: Request, then: impl FnOnce(&Hub, Outcome) + 'static) {
        let can_be_struck = request.kind == RequestKind::Fetch
            && matches!(request.url.scheme(), "http" | "https")
            && self.browser.borrow().role(from) != Role::WebPage;
        match can_be_struck.then(|| self.fault_for(from, FETCH)).flatten() {
            None => self.fetch_routed(request, Vec::new(), Box::new(then)),
            Some(Fault::Delay(late)) => {
                let then = move |hub: &Hub, Outcome { result, delay }| {
                    then(hub, Outcome { result, delay: late.saturating_add(delay) });
                };
                self.fetch_routed(request, Vec::new(), Box::new(then));
            }
            Some(fault) => {
                if let Some(result) = extsim_browser::faults::end_of_request(&request, &fault) {
                    then(self, Outcome { result, delay: Duration::ZERO });
                }
            }
        }
    }

    /// A script is read in the middle of a task, where no handler can be asked. So this asks about one that a later task
    /// will read, and gives whether it is routed.
    pub(crate) fn ask_routes_about_script(&self, from: ContextId, initiator: &Url, url: &Url) -> bool {
        self.intercepts.routes.for_scripts.borrow_mut().retain(|(context, ruling)| {
            self.connection(context.owner).is_some() && (*context, &ruling.asked.url) != (from, url)
        });
        let is_routed = self.browser.borrow().is_routed(url);
        if is_routed {
            let keep = move |hub: &Hub, ruling| hub.intercepts.routes.for_scripts.borrow_mut().push((from, ruling));
            self.ask_routes(Request::new(RequestKind::Script, url.clone(), Some(initiator.clone())), Box::new(keep));
        }
        is_routed
    }

    /// The ruling on a script that is being read now. Warns if the script is routed, and nobody could ask beforehand.
    pub(crate) fn script_rulings(&self, from: ContextId, label: &Arc<str>, url: &Url) -> Vec<Ruling> {
        let kept = self.intercepts.routes.for_scripts.borrow();
        let ruling = kept.iter().rfind(|(context, ruling)| *context == from && ruling.asked.url == *url).cloned();
        if ruling.is_none() && self.browser.borrow().is_routed(url) {
            let message =
                format!("Routes are not asked about imported or written scripts, so {url} came from its site.");
            self.log(label, Event::Warning { message });
        }
        ruling.into_iter().map(|(_, ruling)| ruling).collect()
    }

    /// For a navigation, which the browser loads itself.
    pub(crate) fn ask_routes_for_browser(&self, id: WakeupId, request: Request) {
        self.ask_routes(request, Box::new(move |hub, ruling| hub.with_browser(|browser| browser.rule(id, ruling))));
    }

    fn fetch_routed(&self, request: Request, mut rulings: Vec<Ruling>, then: Then<Outcome>) {
        let outcome = self.with_browser(|browser| browser.fetch_routed(&request, &rulings));
        let Err(NetError::Routed(asked)) = outcome.result else { return then(self, outcome) };
        let again = move |hub: &Hub, ruling| {
            rulings.push(ruling);
            hub.fetch_routed(request, rulings, then);
        };
        self.ask_routes(*asked, Box::new(again));
    }

    fn ask_routes(&self, asked: Request, then: Then<Ruling>) {
        let passage =
            Passage { request: asked.clone(), asked, delay: Duration::ZERO, last_route: RouteId(u64::MAX), then };
        self.intercepts.questions.push(|hub| passage.go_on(hub));
    }

    fn announce_routes(&self) {
        let patterns = self.intercepts.routes.handlers.borrow().values().map(|(pattern, _)| pattern.clone()).collect();
        self.browser.borrow_mut().set_routes(patterns);
    }
}
