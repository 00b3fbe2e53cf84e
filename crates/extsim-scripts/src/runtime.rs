//! A lasting realm for each document and world.

use crate::clock::{Clock, Run, Timer};
use crate::host::{Draws, Host, draws};
use crate::realm::{Fault, Realm};
use crate::{CallId, Error, Injection, Loss, Options, Place, Report, World, document};
use extsim_realm::rquickjs::Ctx;
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

const DISPOSED: &str = "runtime is disposed";

pub struct Runtime {
    options: Options,
    draws: Draws,
    realms: BTreeMap<Place, Realm>,
    /// Why each of these places has no realm, and gets none until a bootstrap succeeds.
    invalidated: BTreeMap<Place, String>,
    /// The URL of each document, where it is known.
    urls: BTreeMap<String, String>,
    pending: BTreeMap<CallId, Place>,
    accepted: CallId,
    clock: Option<Rc<Clock>>,
    run: Option<Run>,
    is_disposed: bool,
}

impl Runtime {
    pub fn new(options: Options) -> Runtime {
        let clock = options.epoch.map(|epoch| Rc::new(Clock::new(epoch)));
        let (realms, invalidated, pending) = Default::default();
        Runtime {
            options,
            draws: draws(),
            realms,
            invalidated,
            urls: BTreeMap::new(),
            pending,
            accepted: 0,
            clock,
            run: None,
            is_disposed: false,
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn realm_count(&self) -> usize {
        self.realms.len()
    }

    /// How many calls are neither [`settled`](Runtime::settle) nor lost.
    pub fn pending_count(&self) -> usize {
        self.pending.len()
    }

    /// Fails once the runtime is disposed.
    pub fn check_open(&self) -> Result<(), Error> {
        if self.is_disposed { Err(Error::new(DISPOSED)) } else { Ok(()) }
    }

    /// Says what `location` is, for when the `html` option gives this document a page.
    pub fn locate(&mut self, place: &Place, url: Option<String>) {
        self.urls.extend(url.filter(|_| self.options.html.is_some()).map(|url| (place.document_id.clone(), url)));
    }

    /// Runs `{source, filename?}` as a classic script. If that fails, the report has a loss.
    pub fn evaluate(&mut self, place: &Place, bootstrap: &Value) -> Result<Report, Error> {
        self.check_open()?;
        let source = bootstrap["source"].as_str();
        let source = source.ok_or_else(|| Error::new("bootstrap source must be classic JavaScript text"))?;
        let filename = bootstrap.get("filename").map_or(Some("bootstrap.js"), Value::as_str);
        let filename = filename.filter(|name| !name.trim().is_empty());
        let filename = filename.ok_or_else(|| Error::new("filename must be a non-empty string"))?;
        self.invalidated.remove(place);
        Ok(self.enter(place, filename, |ctx, realm| {
            realm.compile(ctx, filename, source)?.run(ctx).map(drop).map_err(|_| Fault::caught(ctx))
        }))
    }

    /// Starts a call, whose answer is in this report or a later one.
    pub fn execute(&mut self, place: &Place, injection: &Injection) -> Result<(CallId, Report), Error> {
        self.check_open()?;
        if let Some(reason) = self.invalidated.get(place) {
            return Err(Error::new(format_args!(
                "realm invalidated by {reason}; bootstrap it again with runtime.evaluate()"
            )));
        }
        self.accepted += 1;
        let call = self.accepted;
        self.pending.insert(call, place.clone());
        Ok((call, self.enter(place, &format!("injection-{call}.js"), |ctx, realm| injection.start(ctx, realm, call))))
    }

    /// Ends a call, because its answer is delivered or no longer wanted. What it started goes on.
    pub fn settle(&mut self, call: CallId) {
        self.pending.remove(&call);
    }

    /// Forgets all about both worlds of a document.
    pub fn remove_document(&mut self, id: &str) -> Loss {
        self.urls.remove(id);
        self.drop_realms(Error::new(format_args!("document \"{id}\" was removed")), |place| place.document_id == id)
    }

    /// Drops everything, for good.
    pub fn dispose(&mut self) -> Loss {
        self.is_disposed = true;
        self.drop_realms(Error::new(DISPOSED), |_| true)
    }

    /// Virtual time in milliseconds since 1970, if there is a clock.
    pub fn now(&self) -> Option<i64> {
        self.clock.as_deref().map(Clock::now)
    }

    /// Starts to move the clock. Call [`step`](Runtime::step) until it gives nothing or fails, and then
    /// [`stop_clock`](Runtime::stop_clock).
    pub fn start_advance(&mut self, millis: f64) -> Result<(), Error> {
        self.run = Some(self.idle_clock()?.advance(millis)?);
        Ok(())
    }

    /// As [`start_advance`](Runtime::start_advance), until no timer is left. `options` is `{maxTimers?}`.
    pub fn start_run_all(&mut self, options: &Value) -> Result<(), Error> {
        self.idle_clock()?;
        self.run = Some(Clock::run_all(options)?);
        Ok(())
    }

    /// Fires timers until one leaves something to deliver. If a timer fails, the report has a loss.
    pub fn step(&mut self) -> Result<Option<Report>, Error> {
        self.check_open()?;
        while let (Some(clock), Some(run)) = (&self.clock, &mut self.run)
            && let Some(Timer { place, label, task }) = clock.next(run)?
        {
            let filename = format!("timer-{}.js", label.id);
            let report = self.enter(&place, &filename, |ctx, _| task(ctx).map_err(|_| Fault::caught(ctx)));
            if !report.is_empty() {
                return Ok(Some(report));
            }
        }
        Ok(None)
    }

    pub fn stop_clock(&mut self) {
        self.run = None;
    }

    fn idle_clock(&self) -> Result<&Clock, Error> {
        self.check_open()?;
        if self.run.is_some() {
            return Err(Error::new("a clock call is already in progress"));
        }
        self.clock.as_deref().ok_or_else(|| Error::new("the runtime has no clock"))
    }

    fn enter(
        &mut self,
        place: &Place,
        filename: &str,
        body: impl FnOnce(&Ctx<'_>, &Realm) -> Result<(), Fault>,
    ) -> Report {
        let ended = self.realm(place).and_then(|realm| realm.enter(|ctx| body(ctx, realm)));
        let mut report = self.realms.get(place).map(Realm::report).unwrap_or_default();
        if let Some(other) = self.other_world(place).map(Realm::report) {
            report.finished.extend(other.finished);
            report.console.extend(other.console);
            report.coverage.extend(other.coverage);
        }
        report.place = Some(place.clone());
        report.loss = ended.err().map(|fault| self.invalidate(place, filename, &fault));
        report.finished.retain(|answer| self.pending.contains_key(&answer.call));
        report
    }

    fn realm(&mut self, place: &Place) -> Result<&Realm, Fault> {
        if !self.realms.contains_key(place) {
            let clock = self.clock.clone().map(|clock| (clock, Rc::new(place.clone())));
            let host = Host::new(clock, self.draws.clone(), self.options.console);
            let shared =
                self.other_world(place).and_then(|other| other.page.clone()).filter(|page| !page.group().is_dead());
            let page =
                shared.or_else(|| document::open(&self.options, self.urls.get(&place.document_id).map(String::as_str)));
            self.realms.insert(place.clone(), Realm::new(&self.options, host, page, place.world)?);
        }
        Ok(&self.realms[place])
    }

    /// The realm that shares a page with this place. An entry into one can run the listeners of the other.
    fn other_world(&self, place: &Place) -> Option<&Realm> {
        self.options.html.as_ref()?;
        let world = if place.world == World::Main { World::Isolated } else { World::Main };
        self.realms.get(&Place { world, ..place.clone() })
    }

    fn invalidate(&mut self, place: &Place, filename: &str, fault: &Fault) -> Loss {
        let reason = match fault {
            Fault::Timer(id, cause) => format!("{place}, timer-{id}.js: {cause}"),
            Fault::Refused(cause) | Fault::Threw(cause) => format!("{place}, {filename}: {cause}"),
        };
        let error = if let Fault::Refused(_) = fault { Error::new(&reason) } else { Error::of_guest(reason.clone()) };
        let loss = self.drop_realms(error, |other| other == place);
        self.invalidated.insert(place.clone(), reason);
        loss
    }

    fn drop_realms(&mut self, error: Error, goes: impl Fn(&Place) -> bool) -> Loss {
        self.realms.retain(|place, _| !goes(place));
        self.invalidated.retain(|place, _| !goes(place));
        Loss { error, calls: self.pending.extract_if(.., |_, place| goes(place)).map(|(call, _)| call).collect() }
    }
}
