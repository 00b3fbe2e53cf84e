//! `sendMessage` and `sendResponse`.

use std::cell::Cell;
use std::rc::Rc;

use extsim_browser::channel::{Payload, PortId, Purpose, REJECTED_WITH_NO_ERROR, Request, THREW_NO_ERROR, UNANSWERED};
use extsim_browser::protocol::{ApiError, Subject};
use extsim_realm::{ErrorKind, Host, charge, closure, own_value, state, throw, to_string};
use extsim_schema::{Call, Function};
use rquickjs::function::{Rest, This};
use rquickjs::{Ctx, Result, Value};

use super::{Channels, Emitter, Waiter, decode, encode, open, refuse, request, target};
use crate::chrome::value::Guest;
use crate::{report_exception, unsupported};

/// Each of these functions takes the receiver, the message and perhaps options.
pub fn send_message<'js>(ctx: &Ctx<'js>, function: &'static Function, call: Call<Guest<'js>>) -> Result<Value<'js>> {
    let target = target(ctx, function, &call.args[0], call.args.get(2))?;
    let message = call.originals[1].clone().map_or_else(|| Value::new_null(ctx.clone()), |message| message.0);
    let message = encode(ctx, message)?.map_err(|problem| refuse(ctx, function, problem))?;
    let (waiter, returned) = Waiter::new(ctx, function, call.callback)?;
    let id = open(ctx, target, Purpose::Message(message))?;
    state::<Channels>(ctx).unanswered.borrow_mut().insert(id, waiter);
    Ok(returned)
}

pub(super) fn settle(ctx: &Ctx<'_>, id: PortId, result: std::result::Result<Option<Payload>, ApiError>) -> Result<()> {
    let Some(waiter) = state::<Channels>(ctx).unanswered.borrow_mut().remove(&id) else { return Ok(()) };
    let result = match result {
        Ok(Some(answer)) => Ok(vec![decode(ctx, &answer)?]),
        Ok(None) if waiter.is_promise() => Ok(Vec::new()),
        Ok(None) => Err(UNANSWERED.into()),
        Err(error) => Err(error),
    };
    waiter.settle(ctx, result)
}

/// A receiver's one chance to answer, shared by all its listeners.
///
/// Dropping it closes nothing. Chromium closes the channel when V8 happens to collect `sendResponse`, which a quiet
/// context can put off for minutes.
#[derive(Clone)]
struct Responder {
    id: PortId,
    is_done: Rc<Cell<bool>>,
}

impl Responder {
    fn finish(&self, ctx: &Ctx<'_>, last_word: Request) -> Result<()> {
        if self.is_done.replace(true) { Ok(()) } else { request(ctx, self.id, last_word) }
    }

    fn answer<'js>(&self, ctx: &Ctx<'js>, value: Value<'js>) -> Result<()> {
        if self.is_done.get() {
            return Ok(());
        }
        let answer = encode(ctx, value)?;
        self.finish(ctx, Request::Answer(answer.clone().map_err(ApiError::from)))?;
        answer.map(drop).map_err(|problem| throw(ctx, ErrorKind::Type, problem))
    }

    /// Passes on the message of an `Error`, and `otherwise` for any other value.
    fn fail(&self, ctx: &Ctx<'_>, thrown: &Value<'_>, otherwise: &str) -> Result<()> {
        // To V8, a platform object such as a `DOMException` is not an `Error`.
        let error = thrown.as_object().filter(|_| thrown.is_error() && Host::of(thrown).is_none());
        let failure = match (unsupported::excuse(thrown), error) {
            (Some(name), _) => ApiError::Unsupported(name.to_string()),
            (None, Some(error)) => {
                let message = own_value(error, "message").filter(Value::is_string);
                message.as_ref().map(to_string).transpose()?.unwrap_or_default().into()
            }
            (None, None) => otherwise.into(),
        };
        self.finish(ctx, Request::Answer(Err(failure)))
    }
}

/// Runs every listener. The first answer or exception is what the sender gets.
pub(super) fn receive<'js>(
    ctx: &Ctx<'js>,
    id: PortId,
    event: &Emitter<'js>,
    message: &Payload,
    sender: Value<'js>,
) -> Result<()> {
    let responder = Responder { id, is_done: Rc::default() };
    let (answering, failing) = (responder.clone(), responder.clone());
    let respond = closure(ctx, "", 0, move |call| answering.answer(call.ctx(), call.arg(0)).and(call.undefined()))?;
    let args = vec![decode(ctx, message)?, sender, respond.clone().into_value()];

    let mut results = Vec::<Value>::new();
    for listener in event.listeners(&Subject::default()) {
        let outcome = listener.call((Rest(args.clone()),)).map_err(|_| ctx.catch());
        if let Err(thrown) = &outcome {
            report_exception(ctx, ctx.throw(thrown.clone()));
        }
        // What a limit throws is not an answer.
        charge(ctx, 1)?;
        match outcome {
            Ok(result) => results.push(result),
            Err(thrown) => responder.fail(ctx, &thrown, THREW_NO_ERROR)?,
        }
    }
    if responder.is_done.get() {
        return Ok(());
    }
    if !results.iter().any(|result| result.as_bool() == Some(true) || result.is_promise()) {
        return responder.finish(ctx, Request::Leave);
    }
    request(ctx, id, Request::WillAnswer)?;
    let fail = closure(ctx, "", 0, move |call| {
        failing.fail(call.ctx(), &call.arg(0), REJECTED_WITH_NO_ERROR).and(call.undefined())
    })?;
    for promise in results.iter().filter_map(Value::as_promise) {
        promise.then()?.call::<_, ()>((This(promise.clone()), respond.clone(), fail.clone()))?;
    }
    Ok(())
}
