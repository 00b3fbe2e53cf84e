//! Runs one life of the service worker.

use crate::context::Context;
use crate::hub::Hub;
use crate::simulation::Runner;
use crate::{Event, Failure, FailureKind};
use extsim_browser::Owner;
use extsim_browser::protocol::{Downstream, Upstream, WorkerReport};
use extsim_package::World;
use extsim_realm::Engine;
use extsim_web::chrome::Link;
use extsim_web::{Guest, GuestTask, Host, LifecycleEvent, Scope};
use std::rc::Rc;
use url::Url;

pub struct WorkerRunner {
    context: Rc<Context>,
    /// `None` if the limits leave no room for a realm.
    guest: Option<Guest>,
}

impl WorkerRunner {
    pub fn start(hub: &Rc<Hub>, owner: Owner, url: Url, is_module: bool) -> WorkerRunner {
        let context = Context::new(hub, owner.main_world(), url.clone());
        let is_installed = hub.browser.borrow().is_worker_installed();
        let scope = if is_installed { Scope::restarted_service_worker } else { Scope::service_worker };
        let scope = context.restrict(scope(url.clone()));
        let guest = context.adopt(Guest::new(&Engine::new(hub.limits), context.clone(), scope));
        if let Some(guest) = &guest {
            let succeeded = if is_module { guest.run_module(&url) } else { run_classic(&context, guest, &url) };
            context.send(Upstream::Worker(WorkerReport::Evaluated { succeeded }));
        }
        WorkerRunner { context, guest }
    }
}

fn run_classic(context: &Context, guest: &Guest, url: &Url) -> bool {
    let source = context.load_script(url, false).inspect_err(|reason| {
        let message = format!("The script at {url} did not run: {reason}");
        context.log(Event::Error(Failure { kind: FailureKind::ScriptNotLoaded, message, location: None, stack: None }));
    });
    source.is_ok_and(|source| guest.run_script(url, &source))
}

impl Runner for WorkerRunner {
    fn receive(&self, _: World, message: Downstream) {
        let Some(guest) = &self.guest else { return };
        let context = self.context.clone();
        match message {
            Downstream::InstallWorker => guest.fire_lifecycle(LifecycleEvent::Install, move |succeeded| {
                context.send(Upstream::Worker(WorkerReport::Installed { succeeded }));
            }),
            Downstream::ActivateWorker => guest.fire_lifecycle(LifecycleEvent::Activate, move |_| {
                context.send(Upstream::Worker(WorkerReport::Activated));
            }),
            message => context.deliver(guest, message),
        }
    }

    fn run(&self, _: World, task: GuestTask) {
        if let Some(guest) = &self.guest {
            guest.run(task);
        }
    }

    fn worker(&self) -> Option<Guest> {
        self.guest.clone()
    }

    /// Nobody expects a timer to outlast the browser or the extension's version, so those stops do not count.
    fn end(&self) {
        if let Some(guest) = self.guest.as_ref().filter(|_| self.context.has_worker_stopped_alone()) {
            guest.run(extsim_web::report_lost_timers);
        }
    }

    fn is_dead(&self) -> bool {
        self.guest.as_ref().is_none_or(Guest::is_dead)
    }
}
