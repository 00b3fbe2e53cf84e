//! Counts the rules that a request meets in an extension's enabled static rulesets.
//!
//! `cargo run -p extsim-browser --example rule_index EXTENSION`
//!
//! The requests are made from the rules themselves, so each is as close to a rule as a request can be: one script for
//! each `urlFilter`, from `https://www.example.com`.

use extsim_browser::rules::{Query, ResourceType, Ruleset};
use extsim_package::Extension;
use serde_json::Value;
use std::error::Error;
use std::path::PathBuf;
use url::Url;

fn url_like(filter: &str) -> Option<Url> {
    let text = filter.trim_matches('|').replace('^', "/").replace('*', "x");
    let front = if filter.starts_with("||") { "https://" } else { "https://cdn.example.net/assets/" };
    Url::parse(&format!("{front}{text}")).ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("give the path of an extension")?);
    let extension = Extension::load(&path)?;
    let listed = extension.manifest().json["declarative_net_request"]["rule_resources"].as_array();
    let (mut sets, mut urls, mut written) = (Vec::new(), Vec::new(), 0);
    for entry in listed.into_iter().flatten().filter(|entry| entry["enabled"] == true) {
        let file = extension.files().read(entry["path"].as_str().unwrap_or_default())?;
        let rules: Vec<Value> = serde_json::from_slice(&file)?;
        urls.extend(rules.iter().filter_map(|rule| url_like(rule["condition"]["urlFilter"].as_str()?)));
        written += rules.len();
        sets.push(Ruleset::parse(&file));
    }
    let page = Url::parse("https://www.example.com/")?;
    let met_by = |url: &Url| {
        let query = Query::new(url, ResourceType::Script, Some(&page));
        sets.iter().map(|set| set.candidates(&query).count()).sum()
    };
    let mut met: Vec<usize> = urls.iter().map(met_by).collect();
    met.sort_unstable();
    let most = met.last().ok_or("no enabled rule has a urlFilter")?;
    println!("{} of {written} rules loaded", sets.iter().map(|set| set.rules().len()).sum::<usize>());
    println!("{} requests meet {} rules at the median, and {most} at most", met.len(), met[met.len() / 2]);
    Ok(())
}
