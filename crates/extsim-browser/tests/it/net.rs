use std::fs;
use std::time::Duration;

use extsim_browser::net::{
    CannedResponse, Credentials, Headers, Mode, NetError, Network, Outcome, Redirect, Request, RequestKind, Response,
    ResponseType, SiteError,
};
use extsim_package::Extension;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
use url::Url;

const ANYONE: (&str, &str) = ("Access-Control-Allow-Origin", "*");
const MANIFEST: &str = r#"{
    "manifest_version": 3, "name": "Net", "version": "1",
    "web_accessible_resources": [{ "resources": ["open.js"], "matches": ["http://page.test/*"] }]
}"#;

fn extension() -> std::sync::Arc<Extension> {
    Extension::from_files([("manifest.json", MANIFEST), ("open.js", "open"), ("closed.js", "closed")]).unwrap()
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn visit(target: &str) -> Request {
    Request::new(RequestKind::Navigation, url(target), None)
}

fn from_page(target: &str) -> Request {
    Request::new(RequestKind::Fetch, url(target), Some(url("http://page.test/")))
}

fn from_worker(target: &str) -> Request {
    Request::new(RequestKind::Fetch, url(target), Some(extension().url("worker.js")))
}

fn with(mut request: Request, change: impl FnOnce(&mut Request)) -> Request {
    change(&mut request);
    request
}

fn canned(pattern: &str, status: u16, headers: &[(&str, &str)], body: &str) -> CannedResponse {
    CannedResponse::new(pattern, status, headers.iter().copied().collect(), body.as_bytes())
}

fn network(responses: impl IntoIterator<Item = CannedResponse>) -> Network {
    let mut network = Network::default();
    responses.into_iter().for_each(|response| network.add_response(response));
    network
}

/// The extension has host access to a.test only.
fn outcome(network: &Network, request: &Request) -> Outcome {
    network.fetch(request, &extension(), &|url| url.host_str() == Some("a.test"))
}

fn response(network: &Network, request: Request) -> Response {
    outcome(network, &request).result.unwrap()
}

/// The body, or the error as it is displayed.
fn text(network: &Network, request: Request) -> String {
    outcome(network, &request).result.map_or_else(|error| error.to_string(), |response| response.text())
}

/// Serves a.test from a folder that has a secret beside it.
fn site() -> (TempDir, Network) {
    let root = TempDir::new().unwrap();
    fs::create_dir_all(root.path().join("site/docs")).unwrap();
    let files = [("secret", "secret"), ("site/index.html", "home"), ("site/docs/a b.json", "\u{feff}{}")];
    files.iter().for_each(|(path, text)| fs::write(root.path().join(path), text).unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(root.path(), root.path().join("site/link")).unwrap();
    let mut network = Network::default();
    network.add_site(&url("http://a.test"), &root.path().join("site")).unwrap();
    (root, network)
}

#[test]
fn a_site_serves_its_folder() {
    let (_root, network) = site();
    let summary = |target| {
        let response = response(&network, visit(target));
        format!("{} {} {} {}", response.status, response.status_text, response.mime_type().unwrap(), response.text())
    };
    assert_eq!(summary("http://a.test/?q#h"), "200 OK text/html home");
    assert_eq!(summary("http://a.test/docs/a b.json"), "200 OK application/json {}");
    assert_eq!(summary("http://a.test/docs"), "404 Not Found text/plain Not Found");
    assert_eq!(text(&network, with(visit("http://a.test/"), |request| request.method = "HEAD".into())), "");
}

#[test]
fn every_other_origin_is_offline() {
    let (_root, network) = site();
    for target in ["https://a.test/", "http://a.test:81/", "http://www.a.test/"] {
        assert_eq!(text(&network, visit(target)), "net::ERR_NAME_NOT_RESOLVED");
    }
}

#[test]
fn a_site_needs_an_origin_and_a_folder() {
    let (root, mut network) = site();
    for origin in ["http://a.test/docs", "http://a.test/?q", "ftp://a.test/"] {
        assert_eq!(network.add_site(&url(origin), root.path()), Err(SiteError::NotAnOrigin(origin.into())));
    }
    let file = root.path().join("secret");
    assert_eq!(network.add_site(&url("http://a.test"), &file), Err(SiteError::NotAFolder(file)));
}

#[test]
fn the_first_matching_canned_response_wins_over_a_site() {
    let (_root, mut network) = site();
    let before = network.clone();
    network.add_response(canned("http://a.test/*", 200, &[], "posted").with_method("post"));
    network.add_response(canned("HTTP://A.test", 200, &[], "first"));
    network.add_response(canned("*", 200, &[], "last"));
    assert_eq!(text(&network, with(visit("http://a.test/"), |request| request.method = "POST".into())), "posted");
    assert_eq!(text(&network, visit("http://a.test/")), "first");
    assert_eq!(text(&network, visit("http://a.test/other")), "last");
    assert_eq!(text(&before, visit("http://a.test/")), "home");
}

#[test]
fn only_a_star_is_special_in_a_pattern() {
    for (pattern, target, matches) in [
        ("http://a.test/x", "http://a.test/x?any#h", true),
        ("http://a.test/x", "http://a.test/xy", false),
        ("http://a.test/x?id=1", "http://a.test/x?id=2", false),
        ("http://a.test/x?id=*", "http://a.test/x?id=2", true),
        ("http://a.test/x?", "http://a.test/xy", false),
        ("http://a.test/é *", "http://a.test/é x", true),
        ("http://a.test*", "http://a.test:81/x", true),
        ("*://*.test/*.json", "https://b.test/c/d.json", true),
    ] {
        let result = outcome(&network([canned(pattern, 200, &[], "")]), &visit(target)).result;
        assert_eq!(result.is_ok(), matches, "{pattern} against {target}");
    }
}

#[test]
fn delays_add_up_on_the_way_to_a_failure() {
    let network = network([
        canned("*/old", 302, &[("Location", "/new")], "").with_delay(Duration::from_secs(1)),
        CannedResponse::failing("*", NetError::named("net::ERR_TIMED_OUT").unwrap()).with_delay(Duration::from_secs(2)),
    ]);
    let Outcome { result, delay } = outcome(&network, &visit("http://a.test/old"));
    assert_eq!((result.unwrap_err().to_string(), delay), ("net::ERR_TIMED_OUT".into(), Duration::from_secs(3)));
    assert_eq!(NetError::named("timeout"), None);
}

#[test]
fn text_follows_the_declared_charset() {
    let headers = Headers::from_iter([("Content-Type", "Text/HTML; charset=latin1")]);
    assert_eq!(text(&network([CannedResponse::new("*", 200, headers, [0xe9])]), visit("http://a.test/")), "é");
}

#[test]
fn the_web_gets_only_web_accessible_resources() {
    let network = Network::default();
    let file = |name| extension().url(name).to_string();
    assert_eq!(text(&network, from_worker(&file("closed.js"))), "closed");
    assert_eq!(text(&network, from_worker(&file("absent.js"))), "net::ERR_FILE_NOT_FOUND");
    assert_eq!(text(&network, from_page(&file("open.js"))), "open");
    for refused in [
        from_page(&file("closed.js")),
        with(from_page(&file("open.js")), |request| request.initiator = Some(url("http://other.test/"))),
        visit("chrome-extension://other/open.js"),
    ] {
        assert_eq!(text(&network, refused), "net::ERR_BLOCKED_BY_CLIENT");
    }
}

#[test]
fn data_and_blank_need_no_server() {
    let network = Network::default();
    assert_eq!(text(&network, from_page("data:;base64,aGk#h")), "hi");
    assert_eq!(text(&network, from_page("data:no-comma")), "net::ERR_INVALID_URL");
    assert_eq!(response(&network, visit("about:blank")).mime_type().unwrap(), "text/html");
    assert_eq!(text(&network, from_page("about:blank")), "URL scheme \"about\" is not supported.");
}

#[test]
fn host_access_lifts_cors_for_the_extension_alone() {
    let network = network([canned("*", 200, &[], "read")]);
    let refusal =
        "blocked by CORS policy: No 'Access-Control-Allow-Origin' header is present on the requested resource.";
    assert_eq!(text(&network, from_worker("http://a.test/")), "read");
    assert_eq!(text(&network, from_worker("http://b.test/")), refusal);
    assert_eq!(text(&network, from_page("http://a.test/")), refusal);
    assert_eq!(text(&network, from_page("http://page.test/")), "read");
}

#[test]
fn a_cors_response_shows_only_exposed_headers() {
    let headers =
        [ANYONE, ("Access-Control-Expose-Headers", "X-B, Set-Cookie"), ("X-A", "1"), ("X-B", "2"), ("Set-Cookie", "3")];
    let response = response(&network([canned("*", 200, &headers, "")]), from_page("http://b.test/"));
    assert_eq!((response.r#type, response.headers), (ResponseType::Cors, Headers::from_iter([("x-b", "2")])));
}

#[test]
fn credentials_need_a_named_origin_and_consent() {
    let ask = |headers: &[_]| {
        let request = with(from_page("http://b.test/"), |request| request.credentials = Credentials::Include);
        text(&network([canned("*", 200, headers, "read")]), request)
    };
    let named = (ANYONE.0, "http://page.test");
    assert!(ask(&[ANYONE]).contains("must not be the wildcard"));
    assert!(ask(&[(ANYONE.0, "http://other.test")]).contains("is not equal to the supplied origin"));
    assert!(ask(&[named]).contains("is '' which must be 'true'"));
    assert_eq!(ask(&[named, ("Access-Control-Allow-Credentials", "true")]), "read");
}

#[test]
fn a_preflight_is_judged_by_the_response_it_asks_about() {
    let put = with(from_page("http://b.test/"), |request| {
        request.method = "PUT".into();
        request.headers.set("Content-Type", "application/json");
    });
    let server = |headers: &[_]| network([canned("*", 500, headers, "read").with_method("PUT")]);
    let (methods, headers) = (("Access-Control-Allow-Methods", "GET, PUT"), ("Access-Control-Allow-Headers", "*"));
    assert!(text(&server(&[ANYONE]), put.clone()).contains("Method PUT is not allowed"));
    assert!(text(&server(&[ANYONE, methods]), put.clone()).contains("field content-type is not allowed"));
    let mut network = server(&[ANYONE, methods, headers]);
    assert_eq!(text(&network, put.clone()), "read");
    network.add_response(canned("*", 403, &[ANYONE], "").with_method("OPTIONS"));
    assert!(text(&network, put).ends_with("It does not have HTTP ok status."));
}

#[test]
fn an_opaque_response_is_empty_to_fetch_but_runs_as_a_script() {
    let network = network([canned("*", 200, &[("X", "1")], "code")]);
    let request = with(from_page("http://b.test/"), |request| request.mode = Mode::NoCors);
    let opaque = response(&network, request.clone());
    assert_eq!((opaque.r#type, opaque.status, opaque.body.len()), (ResponseType::Opaque, 0, 0));
    assert_eq!(opaque.headers, Headers::default());
    assert_eq!(text(&network, with(request, |request| request.kind = RequestKind::Script)), "code");
}

#[test]
fn a_redirect_keeps_the_fragment_and_maybe_the_method() {
    for (status, expected) in [(301, "got"), (302, "got"), (303, "got"), (307, "posted"), (308, "posted")] {
        let network = network([
            canned("*/old", status, &[("Location", "new")], ""),
            canned("*/new", 200, &[], "posted").with_method("POST"),
            canned("*/new", 200, &[], "got"),
        ]);
        let end =
            response(&network, with(from_worker("http://a.test/old#h"), |request| request.method = "POST".into()));
        assert_eq!((end.url.as_str(), end.redirected, end.text().as_str()), ("http://a.test/new#h", true, expected));
    }
}

#[test]
fn bad_and_unwanted_redirects_are_not_followed() {
    let to = |location| network([canned("*", 302, &[("Location", location)], "")]);
    assert_eq!(text(&to("/"), visit("http://a.test/")), "net::ERR_TOO_MANY_REDIRECTS");
    assert_eq!(text(&to("data:,x"), visit("http://a.test/")), "net::ERR_UNSAFE_REDIRECT");
    assert_eq!(text(&to("http://["), visit("http://a.test/")), "net::ERR_INVALID_REDIRECT");
    let asking = |redirect| with(from_worker("http://a.test/"), |request| request.redirect = redirect);
    assert_eq!(text(&to("/"), asking(Redirect::Error)), "net::ERR_FAILED");
    assert_eq!(response(&to("/"), asking(Redirect::Manual)).r#type, ResponseType::OpaqueRedirect);
}

#[test]
fn a_detour_through_another_origin_ends_the_trust() {
    let network = network([
        canned("http://b.test/", 302, &[ANYONE, ("Location", "http://a.test/")], ""),
        canned("*", 200, &[], ""),
    ]);
    assert!(text(&network, from_worker("http://b.test/")).starts_with("blocked by CORS policy"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_path_leaves_a_sites_folder(
        steps in "((\\.\\.|%2e%2e|\\.|docs|link|site|%00|)(/|%2f|%5c|\\\\)){0,4}",
        is_absolute: bool,
    ) {
        let (root, network) = site();
        let start = if is_absolute { format!("{}/", root.path().display()) } else { String::new() };
        let response = response(&network, visit(&format!("http://a.test/{steps}{start}secret")));
        prop_assert_eq!(response.status, 404);
    }
}
