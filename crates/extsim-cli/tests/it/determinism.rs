use crate::project::{Project, Run, extsim};

const WORKER: &str = "
    const now = new Date();
    console.log(now.toString(), now.toLocaleString(), now.getTimezoneOffset(), new Date(2026, 6, 1).getTime());
    console.log((1234.5).toLocaleString(), Math.random(), crypto.randomUUID());
    chrome.alarms.onAlarm.addListener(() => console.log(Date.now(), Math.random()));
    chrome.alarms.create({ periodInMinutes: 1 });
";

#[test]
fn json_is_the_same_in_any_time_zone_and_locale() {
    let project = Project::with_worker(WORKER);
    let output = |zone, locale| {
        let mut command = extsim(project.path(), "run ext --json --verbose --shuffle --seed 3 --for 5m");
        Run::of(command.env("TZ", zone).env("LANG", locale).env("LC_ALL", locale)).exits(0).stdout
    };
    // POSIX rules, which work where no zone database is installed.
    assert_eq!(output("UTC0", "C"), output("NZST-12NZDT,M9.5.0,M4.1.0/3", "de_DE.UTF-8"));
    assert_eq!(output("UTC0", "C"), output("IST-5:30", "tr_TR.UTF-8"));
}

#[test]
fn the_seed_changes_random_numbers() {
    let project = Project::with_worker(WORKER);
    assert_ne!(project.run("ext --json --seed 1").console()[1], project.run("ext --json --seed 2").console()[1]);
}

#[test]
fn only_shuffle_changes_the_order_and_it_adds_no_time() {
    let project = Project::with_worker("").file("ext/content.js", "console.log(location.pathname)");
    let orders = |flag: &str| {
        let args = format!("ext --json {flag} --open http://a.test/1 --open http://a.test/2 --open http://a.test/3");
        let runs: Vec<_> = (0..8).map(|seed| project.run(&format!("{args} --seed {seed}"))).collect();
        assert!(runs.iter().all(|run| run.field("console", "time") == [0, 0, 0]));
        runs.iter().filter(|run| run.console() != ["/1", "/2", "/3"]).count()
    };
    assert_eq!(orders(""), 0);
    assert!(orders("--shuffle") > 0);
}

#[test]
fn every_json_line_says_what_when_and_where() {
    let run = Project::with_worker(WORKER).run("ext --json --verbose --open http://a.test/ --for 2m");
    assert!(run.lines().count() > 10);
    for line in run.lines() {
        assert!(line["type"].is_string() && line["time"].is_u64() && line["context"].is_string(), "{line}");
    }
}
