//! `--junit`: a failing case for each cause, a skipped one for each unsupported feature, and else one that passes.

use super::report::{Outcome, text_of};
use crate::report::{count, headline};
use crate::terminal::plain;
use anstream::adapter::strip_str;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::io;

pub fn report(title: &str, outcome: &Outcome) -> anyhow::Result<String> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let (title, failures, skipped) = (legal(title), outcome.findings.len(), outcome.unsupported.len());
    let counts = [("tests", failures.max(1) + skipped), ("failures", failures), ("errors", 0), ("skipped", skipped)];
    let counts = counts.map(|(name, count)| (name, count.to_string()));
    writer.create_element("testsuites").write_inner_content(|writer| {
        let suite = writer.create_element("testsuite").with_attribute(("name", &*title));
        let suite = suite.with_attributes(counts.iter().map(|(name, count)| (*name, count.as_str())));
        suite.write_inner_content(|writer| cases(writer, &title, outcome)).map(drop)
    })?;
    Ok(String::from_utf8(writer.into_inner())? + "\n")
}

fn cases(writer: &mut Writer<Vec<u8>>, title: &str, outcome: &Outcome) -> io::Result<()> {
    let mut case = |name: &str, verdict: Option<(&str, String)>| {
        let name = legal(name);
        let case = writer.create_element("testcase").with_attributes([("classname", title), ("name", &name)]);
        let Some((tag, text)) = verdict else { return case.write_empty().map(drop) };
        let verdict = |writer: &mut Writer<Vec<u8>>| {
            writer
                .create_element(tag)
                .with_attribute(("message", &*name))
                .write_text_content(BytesText::new(&text))
                .map(drop)
        };
        case.write_inner_content(verdict).map(drop)
    };
    if outcome.findings.is_empty() {
        case(&format!("no failure in {}", count(outcome.runs, "run")), None)?;
    }
    for finding in &outcome.findings {
        let lines: Vec<_> = finding.lines().iter().map(|line| legal(&strip_str(line).to_string())).collect();
        case(headline(&finding.failure).lines().next().unwrap_or_default(), Some(("failure", lines.join("\n"))))?;
    }
    outcome
        .unsupported
        .iter()
        .try_for_each(|seen| case(text_of(seen), Some(("skipped", "It is not simulated.".into()))))
}

/// XML cannot hold control characters or these two, even escaped.
fn legal(text: &str) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
