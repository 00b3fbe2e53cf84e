//! What passes between `fetch` and its host.

use crate::support::{Fixture, WORKER_URL, run};
use extsim_browser::net::{Credentials, Headers, Mode, Redirect, Request, Response};

/// Starts a fetch, and leaves it unanswered.
fn start(source: &str) -> (Fixture, Request, extsim_web::FetchDone) {
    let worker = Fixture::worker();
    assert_eq!(worker.run(source), [""; 0]);
    let (request, done) = worker.host.requests.borrow_mut().pop().unwrap();
    (worker, request, done)
}

fn answer(worker: &Fixture, request: Request, done: extsim_web::FetchDone) -> Vec<String> {
    let response = Response::new(request.url, 201, request.headers, request.body.unwrap_or_default());
    worker.guest.run(|ctx| done(ctx, Ok(response)));
    worker.settle()
}

#[test]
fn the_host_gets_the_whole_request() {
    let (_, request, _) = start(
        "fetch('api?q', {
            method: 'put', headers: { 'X-Key': 1, cookie: 'dropped' }, body: 'é',
            mode: 'same-origin', credentials: 'include', redirect: 'manual',
        })",
    );
    assert_eq!((request.method.as_str(), request.url.as_str()), ("PUT", "chrome-extension://test/api?q"));
    assert_eq!(request.headers, Headers::from_iter([("x-key", "1"), ("content-type", "text/plain;charset=UTF-8")]));
    assert_eq!(request.body.as_deref(), Some("é".as_bytes()));
    assert_eq!((request.mode, request.credentials), (Mode::SameOrigin, Credentials::Include));
    assert_eq!((request.redirect, request.initiator.unwrap().as_str()), (Redirect::Manual, WORKER_URL));
}

#[test]
fn a_binary_file_survives_a_form_and_its_echo() {
    let (worker, request, done) = start(
        "const body = new FormData();
        body.append('a; name=b', new File([Uint8Array.of(0, 255), '\\r\\n\\r\\n--'], 'f'));
        fetch('http://a.test/', { method: 'POST', body }).then(async (response) => {
            const [[name, file]] = await response.formData();
            console.log(JSON.stringify([response.status, name, file.name, ...(await file.bytes())]));
        })",
    );
    assert_eq!(answer(&worker, request, done), [r#"[201,"a; name=b","f",0,255,13,10,13,10,45,45]"#]);
}

#[test]
fn a_timeout_ends_a_slow_fetch_and_the_late_answer_is_ignored() {
    let worker = Fixture::worker();
    let source = "fetch('/', { signal: AbortSignal.timeout(50) }).then(console.log, ({ name }) => console.log(name))";
    assert_eq!(worker.run(source), ["TimeoutError"]);
    let (request, done) = worker.host.requests.borrow_mut().pop().unwrap();
    assert_eq!(answer(&worker, request, done), [""; 0]);
}

#[test]
fn a_failure_points_at_the_call() {
    let (worker, _, done) = start("\nfetch('http://a.test/').catch((error) => console.log(error.stack))");
    worker.guest.run(|ctx| done(ctx, Err(extsim_browser::net::NetError::FAILED)));
    let stack = worker.settle().remove(0);
    assert!(stack.starts_with("TypeError: Failed to fetch\n") && stack.contains("worker.js:2:"), "{stack}");
}

#[test]
fn a_body_is_read_in_a_later_task() {
    let source = "new Response('body').text().then(console.log);
        (async () => { for (let turn = 0; turn < 9; turn++) await 0; console.log('microtasks'); })()";
    assert_eq!(run(source), ["microtasks", "body"]);
}
