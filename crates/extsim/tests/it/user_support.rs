use crate::support::extension;
use extsim::{CannedResponse, Event, Extension, Options, Refusal, Simulation, TabId, UserAction};
use serde_json::Value;
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// Each script gets `log`, which prints JSON, and `hear`, which logs the arguments of events.
const PRELUDE: &str =
    "var log = (...all) => console.log(all.map((it) => typeof it == 'string' ? it : JSON.stringify(it)).join(' '));
    var hear = (...names) => names.forEach((name) => {
        const [space, event] = name.split('.');
        chrome[space][event].addListener((...args) => { log(event, ...args) });
    });";

pub fn build(manifest: Value, files: &[(&str, &str)]) -> Arc<Extension> {
    let with_prelude =
        |(name, text): &(&str, &str)| format!("{}{text}", if name.ends_with(".js") { PRELUDE } else { "" });
    let texts: Vec<_> = files.iter().map(with_prelude).collect();
    extension(manifest, &files.iter().zip(&texts).map(|(file, text)| (file.0, text.as_str())).collect::<Vec<_>>())
}

/// A simulation with the extension installed, whose steps give what was logged. An error or a warning is a line too.
pub struct User {
    pub simulation: Simulation,
    lines: mpsc::Receiver<String>,
}

impl User {
    pub fn of(manifest: Value, files: &[(&str, &str)]) -> User {
        User::with(build(manifest, files), Options::default())
    }

    pub fn with(extension: Arc<Extension>, mut options: Options) -> User {
        options.network.add_response(CannedResponse::new(
            "http://a.test/*",
            200,
            [("content-type", "text/html")].into_iter().collect(),
            *b"<p>",
        ));
        let (sender, lines) = mpsc::channel();
        let mut simulation = Simulation::new(extension, options, move |entry| {
            let line = match entry.event {
                Event::Console { text, .. } => text,
                Event::Error(failure) => format!("error: {}", failure.message),
                Event::Warning { message } => format!("warning: {message}"),
                Event::Unsupported { name, .. } => format!("unsupported: {name}"),
                _ => return,
            };
            drop(sender.send(line));
        });
        simulation.install();
        User { simulation, lines }
    }

    pub fn waits(&mut self, seconds: u64) -> Vec<String> {
        self.simulation.run_for(Duration::from_secs(seconds));
        self.lines.try_iter().collect()
    }

    #[track_caller]
    pub fn does(&mut self, action: UserAction) -> Vec<String> {
        self.simulation.act(action).unwrap();
        self.waits(1)
    }

    #[track_caller]
    pub fn cannot(&mut self, action: UserAction) -> Refusal {
        assert!(!self.simulation.possible_actions().contains(&action));
        self.simulation.act(action).unwrap_err()
    }

    pub fn opens(&mut self, url: &str) -> Vec<String> {
        self.does(UserAction::OpenTab { url: url.parse().unwrap() })
    }

    pub fn tabs(&self) -> Vec<(TabId, String)> {
        self.simulation.tabs().into_iter().map(|tab| (tab.id, tab.url.into())).collect()
    }
}

pub const NOTHING: [&str; 0] = [];
