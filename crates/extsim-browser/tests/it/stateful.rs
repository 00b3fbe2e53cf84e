//! What storage, alarms and permissions do over spans of time, or from starting states, that no recording has.

use extsim_browser::protocol::{Downstream, Upstream, WorkerReport};
use extsim_browser::{Browser, CallId, Due, Effect, Input, Owner, Settings, UserAction, WakeupId};
use extsim_kernel::Time;
use extsim_package::Extension;
use serde_json::{Value, json};
use std::time::Duration;

/// A browser with a running worker. Only alarms are woken, so the worker never stops.
struct Clocked {
    browser: Browser,
    now: Time,
    alarm: Option<(Time, WakeupId)>,
    events: Vec<(Time, Value)>,
}

impl Clocked {
    fn new(mut manifest: Value, settings: Settings) -> Clocked {
        manifest["background"] = json!({ "service_worker": "worker.js" });
        let browser = Browser::new(Extension::from_manifest(manifest), settings);
        let mut clocked = Clocked { browser, now: Time::ZERO, alarm: None, events: Vec::new() };
        clocked.handle(Input::User(UserAction::Install));
        for event in ["alarms.onAlarm", "permissions.onRemoved"] {
            clocked.send(Upstream::Listen { event, filter: None });
        }
        clocked.send(Upstream::Worker(WorkerReport::Evaluated { succeeded: true }));
        clocked.send(Upstream::Worker(WorkerReport::Installed { succeeded: true }));
        clocked.send(Upstream::Worker(WorkerReport::Activated));
        clocked
    }

    /// Returns the reply that the input brought, if any: its value, or the error's message.
    fn handle(&mut self, input: Input) -> Option<Value> {
        let mut reply = None;
        for effect in self.browser.handle(self.now, input) {
            match effect {
                Effect::Send { message: Downstream::Reply { result, .. }, .. } => {
                    reply = result.map_or_else(|error| Some(error.to_string().into()), |mut values| values.pop());
                }
                Effect::Send { message: Downstream::Event { mut args, .. }, .. } => {
                    self.events.push((self.now, args.remove(0)));
                }
                Effect::Schedule { id, due: Due::At(time), operation: "alarm", .. } => self.alarm = Some((time, id)),
                Effect::Schedule { id, due: Due::Within(_), .. } => reply = self.handle(Input::Wake(id)).or(reply),
                _ => {}
            }
        }
        reply
    }

    fn send(&mut self, message: Upstream) -> Option<Value> {
        self.handle(Input::Message { from: Owner::Worker(1).main_world(), message })
    }

    fn call(&mut self, name: &'static str, args: Value) -> Option<Value> {
        self.send(Upstream::Call { id: CallId(1), name, args: args.as_array().unwrap().clone() })
    }

    fn advance(&mut self, duration: Duration) {
        let end = self.now + duration;
        while let Some((time, id)) = self.alarm.take_if(|(time, _)| *time <= end) {
            self.now = time;
            self.handle(Input::Wake(id));
        }
        self.now = end;
    }
}

#[test]
fn storage_starts_with_the_given_contents() {
    let mut settings = Settings::default();
    settings.storage = serde_json::from_value(json!({ "managed": { "a": 1 }, "sync": { "b": "xyz" } })).unwrap();
    let mut clocked = Clocked::new(json!({}), settings);
    assert_eq!(clocked.call("storage.managed.get", json!([])), Some(json!({ "a": 1 })));
    assert_eq!(clocked.call("storage.sync.getBytesInUse", json!([])), Some(json!(6)));
    assert_eq!(clocked.call("storage.local.get", json!([])), Some(json!({})));
}

#[test]
fn unlimited_storage_lifts_only_the_local_quota() {
    let mut clocked = Clocked::new(json!({ "permissions": ["unlimitedStorage"] }), Settings::default());
    let big = json!([{ "big": "x".repeat(10 << 20) }]);
    assert_eq!(clocked.call("storage.local.set", big.clone()), None);
    let refusal = json!("Session storage quota bytes exceeded. Values were not stored.");
    assert_eq!(clocked.call("storage.session.set", big), Some(refusal));
}

#[test]
fn sync_writes_are_limited_by_the_minute_and_by_the_hour() {
    let mut clocked = Clocked::new(json!({}), Settings::default());
    let mut write_until_refused = |after: u64| {
        clocked.advance(Duration::from_secs(after));
        (0..200).find_map(|count| Some((count, clocked.call("storage.sync.set", json!([{ "a": count }]))?))).unwrap()
    };
    let exceeds = |period: &str| json!(format!("This request exceeds the MAX_WRITE_OPERATIONS_PER_{period} quota."));
    for _ in 0..15 {
        assert_eq!(write_until_refused(61), (120, exceeds("MINUTE")));
    }
    assert_eq!(write_until_refused(61), (0, exceeds("HOUR")));
    assert_eq!(write_until_refused(3600), (120, exceeds("MINUTE")));
}

#[test]
fn a_periodic_alarm_keeps_time_for_a_week() {
    let mut clocked = Clocked::new(json!({}), Settings::default());
    clocked.call("alarms.create", json!(["tick", { "delayInMinutes": 1, "periodInMinutes": 30 }]));
    clocked.advance(Duration::from_hours(7 * 24));
    let minutes: Vec<_> = clocked.events.iter().map(|(time, _)| time.as_millis_f64() / 60_000.0).collect();
    assert_eq!(minutes, Vec::from_iter((0..7 * 48).map(|count| f64::from(1 + 30 * count))));
}

#[test]
fn an_alarm_with_no_length_of_period_lets_time_pass() {
    for period in [0.0, -1.0, 1e-320] {
        let mut clocked = Clocked::new(json!({}), Settings::default());
        clocked.call("alarms.create", json!([null, { "periodInMinutes": period }]));
        clocked.advance(Duration::from_secs(10));
        assert_eq!(clocked.events.len(), 11, "{period}");
    }
}

#[test]
fn removing_optional_permissions_revokes_them_and_says_which() {
    let manifest = json!({
        "permissions": ["tabs"], "optional_permissions": ["bookmarks", "history"],
        "optional_host_permissions": ["https://*.a.test/*"],
    });
    let mut clocked = Clocked::new(manifest, Settings::default());
    let mut grants = (**clocked.browser.grants()).clone();
    grants.permissions.insert("bookmarks".into());
    grants.hosts.push("https://x.a.test/*".parse().unwrap());
    clocked.browser.set_grants(grants);

    let asked = json!([{ "permissions": ["bookmarks", "history"], "origins": ["https://*.a.test/*"] }]);
    assert_eq!(clocked.call("permissions.remove", asked), Some(json!(true)));
    let removed = json!({ "origins": ["https://x.a.test/*"], "permissions": ["bookmarks"] });
    assert_eq!(clocked.events, [(Time::ZERO, removed)]);
    assert_eq!(clocked.call("permissions.getAll", json!([])), Some(json!({ "origins": [], "permissions": ["tabs"] })));
}
