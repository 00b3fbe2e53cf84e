//! A request's way from `send` to `loadend`. Any listener may end it, or begin another.

use super::{DONE, HEADERS_RECEIVED, LOADING, UNSENT, UPLOAD_SLOT, Xhr, not_opened, refuse, this};
use crate::browser::call_now;
use crate::fetch::body::Body;
use crate::fetch::progress::Progress;
use crate::idl::Arg;
use crate::{TaskSource, host, queue_task, unsupported};
use extsim_browser::net::{Credentials, Request, Response};
use extsim_realm::{Call, Host, Kept};
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;
use std::time::Duration;

fn revive<'js>(ctx: &Ctx<'js>, object: &Kept) -> Result<Host<'js>> {
    Ok(Host::of(&object.value(ctx)?).expect("it is an XMLHttpRequest"))
}

fn upload<'js>(object: &Host<'js>) -> Host<'js> {
    Host::of(&object.slot(UPLOAD_SLOT)).expect("its constructor made one")
}

pub(super) fn send<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, xhr, object) = (call.ctx(), this(call)?, call.host()?);
    if crate::dom::node_of(&call.arg(0)).is_some() {
        return Err(unsupported(ctx, "XMLHttpRequest.send(document)"));
    }
    let body = Body::extract(&Arg::of(call, 0))?;
    let (mut request, headers) = xhr.request.take().ok_or_else(|| not_opened(call))?;
    request.headers = headers.list.take();
    if let Some(body) = body.filter(|_| !matches!(&*request.method, "GET" | "HEAD")) {
        if !body.content_type.is_empty() && !request.headers.contains("content-type") {
            request.headers.set("content-type", body.content_type);
        }
        request.body = Some(body.bytes);
    }
    if xhr.with_credentials.get() {
        request.credentials = Credentials::Include;
    }
    if xhr.is_synchronous.get() {
        return send_and_wait(call, &xhr, request);
    }
    let epoch = xhr.epoch.get();
    xhr.sent.set(Some(host(ctx).now()));
    xhr.uploading.set(request.body.as_ref().map(|body| body.len()));
    Progress::default().fire(&object, "loadstart")?;
    if let Some(size) = xhr.uploading.get() {
        Progress { loaded: 0, total: Some(size) }.fire(&upload(&object), "loadstart")?;
    }
    if xhr.epoch.get() == epoch {
        watch_the_time(&object, &xhr);
        let object = Kept::new(ctx, object);
        host(ctx).fetch(
            request,
            Box::new(move |ctx, result| match result {
                _ if xhr.epoch.get() != epoch => Ok(()),
                Ok(response) => receive(&revive(ctx, &object)?, &xhr, response),
                Err(_) => fail(&revive(ctx, &object)?, &xhr, "error"),
            }),
        );
    }
    call.undefined()
}

fn send_and_wait<'js>(call: &Call<'js>, xhr: &Xhr, request: Request) -> Result<Value<'js>> {
    let result = call_now(call.ctx(), "a synchronous XMLHttpRequest", |browser, caller| {
        let mut request = request.clone();
        request.client = Some(caller.owner);
        browser.fetch(&request).result
    })?;
    let failure = format!("Failed to load '{}'.", request.url);
    host(call.ctx()).log(request.ended(&result));
    xhr.state.set(DONE);
    let response = result.map_err(|_| refuse(call, "NetworkError", &failure))?;
    let progress = progress_of(&response);
    xhr.response.replace(Some(response));
    finish(&call.host()?, xhr, progress)?;
    call.undefined()
}

/// Sets the timer again, since `timeout` may change while a request is under way.
pub(super) fn watch_the_time(object: &Host<'_>, xhr: &Rc<Xhr>) {
    let ctx = object.object().ctx();
    xhr.timer.take().inspect(|timer| host(ctx).cancel(*timer));
    let Some(sent) = xhr.sent.get().filter(|_| xhr.timeout.get() > 0) else { return };
    let left = f64::from(xhr.timeout.get()) + sent.as_millis_f64() - host(ctx).now().as_millis_f64();
    let (object, timed, epoch) = (Kept::new(ctx, object.clone()), xhr.clone(), xhr.epoch.get());
    xhr.timer.set(Some(queue_task(ctx, TaskSource::Timer, Duration::from_millis(left.ceil() as u64), move |ctx| {
        if timed.epoch.get() == epoch { fail(&revive(ctx, &object)?, &timed, "timeout") } else { Ok(()) }
    })));
}

fn progress_of(response: &Response) -> Progress {
    let total = response.headers.get("content-length").and_then(|length| length.parse().ok());
    Progress { loaded: response.body.len(), total: total.filter(|total| *total > 0) }
}

fn receive(object: &Host<'_>, xhr: &Xhr, response: Response) -> Result<()> {
    let (epoch, progress) = (xhr.epoch.get(), progress_of(&response));
    let goes_on = || xhr.epoch.get() == epoch;
    if let Some(size) = xhr.uploading.take() {
        let whole = Progress { loaded: size, total: Some(size) };
        ["progress", "load", "loadend"].iter().try_for_each(|kind| whole.fire(&upload(object), kind))?;
    }
    if goes_on() {
        xhr.response.replace(Some(response));
        xhr.change_state(object, HEADERS_RECEIVED)?;
    }
    if goes_on() && progress.loaded > 0 {
        xhr.change_state(object, LOADING)?;
        if goes_on() {
            progress.fire(object, "progress")?;
        }
    }
    if goes_on() { finish(object, xhr, progress) } else { Ok(()) }
}

fn finish(object: &Host<'_>, xhr: &Xhr, progress: Progress) -> Result<()> {
    xhr.stop(object.object().ctx());
    xhr.change_state(object, DONE)?;
    if xhr.state.get() != DONE {
        return Ok(());
    }
    ["load", "loadend"].iter().try_for_each(|kind| progress.fire(object, kind))
}

fn fail(object: &Host<'_>, xhr: &Xhr, kind: &str) -> Result<()> {
    xhr.stop(object.object().ctx());
    let is_waiting = xhr.response.take().is_none();
    // Chromium tells `upload` of a failure even if there was no body.
    xhr.uploading.take();
    let upload = is_waiting.then(|| upload(object));
    xhr.change_state(object, DONE)?;
    for target in upload.iter().chain([object]) {
        [kind, "loadend"].iter().try_for_each(|kind| Progress::default().fire(target, kind))?;
    }
    Ok(())
}

pub(super) fn abort<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let xhr = this(call)?;
    if xhr.sent.get().is_some() {
        fail(&call.host()?, &xhr, "abort")?;
    }
    if xhr.state.get() == DONE {
        xhr.state.set(UNSENT);
        xhr.response.take();
    }
    call.undefined()
}
