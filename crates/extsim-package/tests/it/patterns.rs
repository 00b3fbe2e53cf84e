use extsim_package::{MatchPattern, PatternError, Schemes};
use proptest::prelude::*;
use url::Url;

fn pattern(text: &str) -> MatchPattern {
    MatchPattern::parse(text, Schemes::HOST_PERMISSIONS).unwrap()
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

#[test]
fn matches_by_scheme_host_port_and_path() {
    for (text, address, expected) in [
        ("<all_urls>", "file:///a", true),
        ("<all_urls>", "about:blank", false),
        ("<all_urls>", "chrome-extension://abc/a", false),
        ("*://*/*", "https://a.test/", true),
        ("*://*/*", "ws://a.test/", false),
        ("https://*.a.test/*", "https://a.test/", true),
        ("https://*.a.test/*", "https://x.y.a.test./", true),
        ("https://*.a.test/*", "https://xa.test/", false),
        ("https://a.test/*", "https://x.a.test/", false),
        ("https://A.test/*", "https://a.test:8443/", true),
        ("https://a.test:443/*", "https://a.test/", true),
        ("https://a.test:8443/*", "https://a.test/", false),
        ("https://bücher.test/*", "https://xn--bcher-kva.test/", true),
        ("http://[::1]:80/*", "http://[0::1]/", true),
        ("https://a.test/docs/*", "https://a.test/docs", true),
        ("https://a.test/docs/*", "https://a.test/docsx", false),
        ("https://a.test/a", "https://a.test/a#b", true),
        ("https://a.test/a", "https://a.test/a?b", false),
        ("https://a.test/a?b=*", "https://a.test/a?b=1", true),
        ("https://a.test/a?", "https://a.test/ab", false),
        ("file://*", "file:///a/b", true),
    ] {
        assert_eq!(pattern(text).matches(&url(address)), expected, "{text} and {address}");
    }
}

#[test]
fn an_origin_matches_whatever_the_path() {
    assert!(pattern("https://a.test/only").matches_origin(&url("https://a.test/other")));
    assert!(!pattern("https://a.test/only").matches_origin(&url("http://a.test/only")));
}

#[test]
fn the_valid_schemes_are_the_callers_choice() {
    assert_eq!(MatchPattern::parse("about:blank", Schemes::WEB), Err(PatternError::InvalidScheme));
    assert!(MatchPattern::parse("about:blank", Schemes::ALL).unwrap().matches(&url("about:blank")));
    assert!(!MatchPattern::parse("<all_urls>", Schemes::WEB).unwrap().matches(&url("file:///a")));
}

#[test]
fn prints_in_canonical_form() {
    for (text, printed) in
        [("http://A.Test:*/B", "http://a.test/B"), ("file://host/a", "file:///a"), ("*://*/*", "*://*/*")]
    {
        assert_eq!(pattern(text).to_string(), printed);
    }
}

const PATTERNS: &str = r"<all_urls>|(\*://(\*|(\*\.)?([ab]\.)?t)|(http|ws)://(\*|(\*\.)?([ab]\.)?t)(:81)?)/[a/*]{0,3}";
const URLS: &str = r"(http|https|ws)://([ab]\.){0,2}t(:81)?/[ab/]{0,3}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..crate::seeded() })]

    #[test]
    fn any_text_is_refused_or_survives_printing(text in r"(\*|https?|file|about|)(://|:|)[a.*:/\[\]1é %]{0,8}") {
        if let Ok(parsed) = text.parse::<MatchPattern>() && !text.contains([' ', '%']) {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }

    #[test]
    fn a_pattern_contains_itself_and_is_within_all_urls(text in PATTERNS) {
        prop_assert!(pattern(&text).contains(&pattern(&text)));
        prop_assert!(pattern("<all_urls>").contains(&pattern(&text)));
    }

    #[test]
    fn a_wider_pattern_matches_all_that_a_narrower_one_does(
        wide in PATTERNS, narrow in PATTERNS, addresses in prop::collection::vec(URLS, 20),
    ) {
        let (wide, narrow) = (pattern(&wide).with_any_path(), pattern(&narrow));
        for address in addresses.iter().map(|it| url(it)).filter(|it| narrow.matches(it)) {
            prop_assert!(!wide.contains(&narrow) || wide.matches(&address), "{}", address);
        }
    }

    #[test]
    fn a_path_matches_when_its_stars_can_be_filled(glob in "[ab*]{0,6}", path in "[ab]{0,6}") {
        fn fills(glob: &[u8], path: &[u8]) -> bool {
            match glob {
                [] => path.is_empty(),
                [b'*', rest @ ..] => (0..=path.len()).any(|taken| fills(rest, &path[taken..])),
                [first, rest @ ..] => path.first() == Some(first) && fills(rest, &path[1..]),
            }
        }
        let matches = pattern(&format!("http://t/{glob}")).matches(&url(&format!("http://t/{path}")));
        prop_assert_eq!(matches, fills(glob.as_bytes(), path.as_bytes()));
    }
}
