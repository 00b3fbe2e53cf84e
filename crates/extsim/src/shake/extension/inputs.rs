//! What the user visits and types.

use crate::driver::{ControlKind, ElementAction};
use crate::{MenuTarget, Url, UserAction};
use extsim_kernel::Random;
use extsim_package::Manifest;

/// Some extensions have hundreds of patterns, and a run visits only a few pages.
const MAX_PATTERN_URLS: usize = 16;
const TEXT: &str = "hello";
const ANY_PAGE: &str = "https://example.com/";
pub(super) const KEYS: [&str; 12] =
    ["Enter", "Escape", "Tab", "Space", "ArrowDown", "ArrowUp", "f", "j", "k", "a", "/", "?"];

/// The sites' front pages, and a page for each match pattern that those leave out.
pub(super) fn urls(manifest: &Manifest, mut urls: Vec<Url>) -> Vec<Url> {
    let limit = urls.len() + MAX_PATTERN_URLS;
    let of_scripts = manifest.content_scripts.iter().flat_map(|script| script.matches.iter().cloned());
    for pattern in of_scripts.chain(manifest.host_permissions.iter().map(|it| it.clone().with_any_path())) {
        if urls.len() < limit && !urls.iter().any(|url| pattern.matches(url)) {
            urls.extend(pattern.example());
        }
    }
    if urls.is_empty() {
        urls.extend(ANY_PAGE.parse());
    }
    urls
}

/// The actions that the browser does not offer by itself, because they need a URL or text.
pub(super) fn actions_with_text(menu_items: Vec<String>, url: &Url) -> impl Iterator<Item = UserAction> {
    let with_url =
        [MenuTarget::Link, MenuTarget::Image, MenuTarget::Video, MenuTarget::Audio].map(|target| target(url.clone()));
    let targets: Vec<_> =
        with_url.into_iter().chain([MenuTarget::Selection(TEXT.into()), MenuTarget::Editable]).collect();
    let clicks = menu_items.into_iter().flat_map(move |id| {
        targets.clone().into_iter().map(move |on| UserAction::ClickMenuItem { id: id.clone(), on })
    });
    clicks.chain([UserAction::TypeInOmnibox { text: TEXT.into() }, UserAction::EnterInOmnibox { text: TEXT.into() }])
}

/// Something ordinary to do with a control. The search is for timing bugs, so it does not try odd text.
pub(super) fn input_for(kind: &ControlKind, random: &mut Random) -> Option<ElementAction> {
    Some(match kind {
        ControlKind::TextField { .. } if random.chance(0.3) => ElementAction::Press("Enter".into()),
        ControlKind::TextField { input_type } => ElementAction::Fill(random.one_of(texts(input_type)).into()),
        ControlKind::Select { options } => ElementAction::SelectOption(random.pick(options)?.clone()),
        _ => ElementAction::Click,
    })
}

fn texts(input_type: &str) -> [&'static str; 2] {
    match input_type {
        "number" | "range" | "tel" => ["1", "5"],
        "email" => ["a@example.com", "b@example.com"],
        "url" => [ANY_PAGE, "https://example.org/"],
        "color" => ["#336699", "#000000"],
        "date" => ["2026-01-02", "2026-06-01"],
        "time" => ["09:00", "17:30"],
        "datetime-local" => ["2026-01-02T09:00", "2026-06-01T17:30"],
        "month" => ["2026-01", "2026-06"],
        "week" => ["2026-W02", "2026-W23"],
        _ => [TEXT, "two words"],
    }
}
