//! `indexedDB`, and what happens to a request to open or delete a database.

use super::connection::{self, Connection};
use super::keys::{to_integer, to_key};
use super::request::{OPEN_REQUEST, Request, settle};
use super::{Line, Live, OWNER, exception, payload, require, transaction};
use crate::browser::{ask, call_now};
use crate::event::{NewEvent, event_class};
use crate::idl::Arg;
use extsim_browser::web::idb::{Command, Failure, Report, Versions};
use extsim_realm::{Call, Host, Interface, Member, state};
use rquickjs::{IntoJs, Object, Result, Value};
use std::rc::Rc;

const MAX_VERSION: u64 = (1 << 53) - 1;

pub(crate) static FACTORY: Interface = Interface::new("IDBFactory").members(&[
    Member::method("cmp", 2, |call| call.returns(to_key(call, &call.arg(0))?.cmp(&to_key(call, &call.arg(1))?) as i32)),
    Member::method("databases", 0, databases).promise(),
    Member::method("deleteDatabase", 1, |call| start(call, Command::Delete)),
    Member::method("open", 1, |call| {
        let version = call.optional(1).map(|_| to_integer(&Arg::of(call, 1), "unsigned long long", MAX_VERSION));
        match version.transpose()? {
            Some(0) => Err(call.type_error("The version provided must not be 0.")),
            version => start(call, Command::Open(version)),
        }
    }),
]);

event_class!(VERSION_CHANGE_EVENT = "IDBVersionChangeEvent" { newVersion: Any, oldVersion: Double(0.0) } members {
    Member::getter("dataLoss", |call| call.returns("none")),
    Member::getter("dataLossMessage", |call| call.returns("")),
});

pub fn version_event(kind: &str, Versions { old, new }: Versions) -> NewEvent {
    NewEvent::of(&VERSION_CHANGE_EVENT, kind).with("oldVersion", old as f64).with("newVersion", new.map(|it| it as f64))
}

fn check_access(call: &Call<'_>, name: &str) -> Result<()> {
    let has_origin = call_now(call.ctx(), name, |browser, caller| browser.storage_key(caller.owner).is_some())?;
    require(call, has_origin, "SecurityError", "access to the Indexed Database API is denied in this context.")
}

fn databases<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    const NAME: &str = "indexedDB.databases";
    check_access(call, NAME)?;
    ask(
        call.ctx(),
        NAME,
        |browser, caller| browser.databases(caller.owner),
        |ctx, databases| {
            let describe = |(name, version): (String, u64)| {
                let info = Object::new(ctx.clone())?;
                info.set("name", name)?;
                info.set("version", version as f64).map(|()| info)
            };
            databases.into_iter().map(describe).collect::<Result<Vec<_>>>()?.into_js(ctx)
        },
    )
}

fn start<'js>(call: &Call<'js>, command: Command) -> Result<Value<'js>> {
    let line = Line::new(call.ctx(), call.string(0)?);
    check_access(call, command.operation())?;
    let request = OPEN_REQUEST.create(call.ctx(), Rc::new(Request::to_open(line.clone())))?;
    state::<Live>(call.ctx()).open_requests.add(line.number, &request);
    line.send(command);
    Ok(request.into_value())
}

pub fn hear(request: &Host<'_>, report: Report) -> Result<()> {
    let (ctx, data) = (request.object().ctx(), payload::<Request>(request));
    let (live, line) = (state::<Live>(ctx), data.line.clone().expect("it is a request to open or delete"));
    let number = line.number;
    let fail = |failure| exception(ctx, &failure).map(|error| settle(request, Err(error)));
    let event = match report {
        Report::Blocked(versions) => return version_event("blocked", versions).fire(ctx, request).map(drop),
        Report::Upgrade(schema, new) => {
            let event = version_event("upgradeneeded", Versions { old: schema.version, new: Some(new) });
            let database = connection::create(ctx, line, schema)?;
            let upgrade = transaction::begin_upgrade(&database, new)?;
            request.set_slot(OWNER, upgrade.clone());
            drop(settle(request, Ok(database.into_value())));
            return transaction::fire_active(&upgrade, request, event, None);
        }
        Report::Opened(schema) => {
            let known = Host::of(&request.slot(super::request::RESULT));
            let database = known.map_or_else(|| connection::create(ctx, line, schema), Ok)?;
            if payload::<Connection>(&database).is_closing.get() {
                fail(Failure::new("AbortError", "The connection was closed."))?
            } else {
                settle(request, Ok(database.into_value()))
            }
        }
        Report::Deleted(versions) => {
            drop(settle(request, Ok(Value::new_undefined(ctx.clone()))));
            version_event("success", versions)
        }
        Report::Refused(failure) => {
            live.connections.get(ctx, number).inspect(connection::close);
            fail(failure)?
        }
        Report::VersionChange(_) | Report::Severed | Report::Answer(_) | Report::Committed | Report::Aborted(_) => {
            return Ok(());
        }
    };
    live.open_requests.remove(number);
    event.fire(ctx, request).map(drop)
}
