//! A new realm for each call.

use crate::host::{Draws, Host, draws};
use crate::realm::{Fault, Realm};
use crate::{Error, Globals, Injection, Loss, Options, Report, World, document};

pub struct Executor {
    options: Options,
    draws: Draws,
}

impl Executor {
    pub fn new(options: Options) -> Executor {
        Executor { options, draws: draws() }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Runs `injection` as call 1 of a realm that is freed before this returns. Nothing can enter that realm again, so
    /// a call that has not finished by then never does. `url` is the document's.
    pub fn execute(
        &self,
        injection: &Injection,
        globals: Option<&Globals>,
        url: Option<&str>,
    ) -> Result<Report, Error> {
        globals.map(Globals::check_dictionary).transpose()?;
        let refuse = |fault: Fault| Error::new(fault.cause());
        let host = Host::new(None, self.draws.clone(), self.options.console);
        let realm = Realm::new(&self.options, host, document::open(&self.options, url), World::Main);
        let realm = realm.map_err(refuse)?;
        if let Some(globals) = globals {
            realm.enter(|ctx| globals.install(ctx).map_err(|_| Fault::caught(ctx))).map_err(refuse)??;
        }
        let ended = realm.enter(|ctx| injection.start(ctx, &realm, 1));
        let mut report = realm.report();
        if let Err(fault) = ended {
            report.finished.clear();
            report.loss = Some(Loss { error: refuse(fault), calls: vec![1] });
        }
        Ok(report)
    }
}
