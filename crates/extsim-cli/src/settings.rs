//! The options of a run: the flags laid over the config file.

use crate::args::{RunArgs, SimulationArgs};
use crate::config::Config;
use anyhow::{Context, Result, ensure};
use extsim::{Choices, InitialStorage, Limits, Network, Options, Shuffle};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::Url;

const DEFAULT_LENGTH: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Settings {
    pub path: PathBuf,
    pub config_file: Option<PathBuf>,
    pub open: Vec<Url>,
    pub popup: bool,
    packed: bool,
    allow_user_scripts: bool,
    test_api: bool,
    backstop: Option<Duration>,
    pub length: Duration,
    pub seed: u64,
    pub shuffle: bool,
    pub json: bool,
    pub accept: Vec<String>,
    pub verbose: bool,
    pub html: Option<PathBuf>,
    network: Network,
    storage: InitialStorage,
    cookies: Vec<extsim::InitialCookie>,
}

impl Settings {
    pub fn resolve(args: SimulationArgs, run: RunArgs) -> Result<Settings> {
        let config_file = args.config.or_else(|| Config::find(&args.path));
        let config = config_file.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let file = config_file.as_deref().unwrap_or(Path::new(""));
        let base = file.parent().unwrap_or(file);

        let mut sites = BTreeMap::new();
        for (origin, folder) in args.sites {
            ensure!(!sites.contains_key(&origin), "--site gives {} twice", origin.0);
            sites.insert(origin, (folder, "--site".to_owned()));
        }
        for (origin, folder) in config.sites {
            sites.entry(origin).or_insert_with(|| (base.join(folder), file.display().to_string()));
        }
        let mut network = Network::default();
        for (origin, (folder, source)) in sites {
            network.add_site(&origin.0, &folder).with_context(|| format!("{source}: cannot serve {}", origin.0))?;
        }
        for (index, response) in config.responses.into_iter().enumerate() {
            let place = || format!("{}: responses[{index}]", file.display());
            network.add_response(response.load(base).with_context(place)?);
        }

        let open = if args.open.is_empty() { config.open } else { args.open };
        let backstop = args.backstop.map(|it| it.0).or(Limits::default().real_time).filter(|it| !it.is_zero());
        let json = args.json.unwrap_or(config.json);
        backstop.inspect(|limit| crate::backstop::watch(*limit, json));
        Ok(Settings {
            backstop,
            path: args.path,
            open: open.into_iter().map(|page| page.0).collect(),
            popup: run.popup.unwrap_or(config.popup),
            packed: args.packed.unwrap_or(config.packed),
            allow_user_scripts: args.allow_user_scripts.unwrap_or(config.allow_user_scripts),
            test_api: args.test_api.unwrap_or(config.test_api),
            length: run.length.or(config.length).map_or(DEFAULT_LENGTH, |length| length.0),
            seed: args.seed.unwrap_or(config.seed),
            shuffle: run.shuffle.unwrap_or(config.shuffle),
            json,
            verbose: run.verbose.unwrap_or(config.verbose),
            html: run.html,
            accept: config.accept.into_iter().map(|accepted| accepted.0).collect(),
            storage: config.storage,
            cookies: config.cookies,
            network,
            config_file,
        })
    }

    pub fn needs_details(&self) -> bool {
        self.verbose || self.html.is_some()
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.seed = self.seed;
        options.choices = if self.shuffle { Choices::seeded(Shuffle::new(self.seed)) } else { Choices::calm() };
        options.network = self.network.clone();
        options.packed = self.packed;
        options.allow_user_scripts = self.allow_user_scripts;
        options.test_api = self.test_api;
        options.limits.real_time = self.backstop;
        options.verbose = self.needs_details();
        options.storage = self.storage.clone();
        options.cookies = self.cookies.clone();
        options
    }
}
