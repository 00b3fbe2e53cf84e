//! Runs Chromium on a set of extensions and collects what they report.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const PATIENCE: Duration = Duration::from_secs(90);
const FLAGS: &str = "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-proxy-server --disable-features=HttpsUpgrades \
    --enable-logging=stderr --remote-debugging-port=0";

/// Loads `extensions`, serves `page` at every `*.test` address, and waits for each report named in `expected`.
pub fn collect(
    chromium: &Path,
    profile: &Path,
    extensions: &[String],
    page: String,
    expected: &[String],
) -> Result<BTreeMap<String, Value>> {
    let port = serve(page)?;
    allow_user_scripts(profile, extensions)?;
    let mut browser = Command::new(chromium)
        .args(FLAGS.split_whitespace())
        .arg(format!("--host-resolver-rules=MAP *.test 127.0.0.1:{port}, MAP * ~NOTFOUND"))
        .arg(format!("--user-data-dir={}", profile.display()))
        .arg(format!("--load-extension={}", extensions.join(",")))
        .arg("about:blank")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", chromium.display()))?;
    let log = BufReader::new(browser.stderr.take().context("Chromium has no stderr")?);
    let (sender, reports) = mpsc::channel();
    thread::spawn(move || {
        log.lines().map_while(Result::ok).filter_map(|line| read_report(&line)).try_for_each(|one| sender.send(one))
    });

    let mut received = BTreeMap::new();
    let mut missing: Vec<&String> = expected.iter().collect();
    while !missing.is_empty()
        && let Ok((name, report)) = reports.recv_timeout(PATIENCE)
    {
        missing.retain(|wanted| **wanted != name);
        received.insert(name, report);
    }
    browser.kill()?;
    browser.wait()?;
    ensure!(missing.is_empty(), "Chromium never reported {missing:?}");
    Ok(received)
}

/// The switch is stored under each extension's ID, which comes from its path.
fn allow_user_scripts(profile: &Path, extensions: &[String]) -> Result<()> {
    let setting = |path: &String| {
        let digits = Sha256::digest(path).into_iter().take(16).flat_map(|byte| [byte >> 4, byte & 0xf]);
        (digits.map(|digit| char::from(b'a' + digit)).collect::<String>(), json!({ "user_scripts_enabled": true }))
    };
    let preferences = json!({ "extensions": { "settings": extensions.iter().map(setting).collect::<Value>() } });
    std::fs::create_dir_all(profile.join("Default"))?;
    Ok(std::fs::write(profile.join("Default/Preferences"), preferences.to_string())?)
}

fn read_report(line: &str) -> Option<(String, Value)> {
    if line.contains("Failed to load extension") || line.contains("\"Uncaught ") {
        eprintln!("{line}");
    }
    let (report, _source) = line.split_once("\"SURVEY ")?.1.rsplit_once("\", source: ")?;
    let (name, json) = report.split_once(' ')?;
    Some((name.to_owned(), serde_json::from_str(json).ok()?))
}

fn serve(page: String) -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let port = listener.local_addr()?.port();
    let response = format!("HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}");
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let response = response.clone();
            // Chromium opens spare connections that send nothing, so each gets its own thread.
            thread::spawn(move || {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                stream.write_all(response.as_bytes())
            });
        }
    });
    Ok(port)
}
