//! `IDBTransaction`: when it takes requests, and when it commits by itself.

use super::connection::{self, Connection, NO_SUCH_STORE};
use super::reading::{Shape, result_of};
use super::request::{REQUEST, Request, SOURCE, settle};
use super::{ERROR, Line, Live, OWNER, exception, handler, owner, payload, refuse, require, slot_or_null, store};
use crate::event::{EVENT_TARGET, NewEvent};
use crate::stores::string_list;
use extsim_browser::web::idb::{Alteration, Command, Failure, Mode, Operation, PartId, Report, Schema, Source};
use extsim_realm::{Call, Host, Interface, Kept, Member, after_microtasks, state};
use rquickjs::{Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

pub const MODES: [Mode; 3] = [Mode::ReadOnly, Mode::ReadWrite, Mode::VersionChange];
pub const MODE_NAMES: [&str; 3] = ["readonly", "readwrite", "versionchange"];
pub const FINISHED: &str = "The transaction has finished.";

pub(crate) static TRANSACTION: Interface = Interface::new("IDBTransaction").parent(&EVENT_TARGET).members(&[
    Member::getter("objectStoreNames", |call| {
        let transaction = this(call)?;
        let schema = transaction.connection.schema.borrow();
        string_list(call.ctx(), schema.stores.iter().filter(|it| transaction.covers(*it.0)).map(|it| &it.1.name))
    }),
    Member::getter("mode", |call| call.returns(MODE_NAMES[this(call)?.mode as usize])),
    Member::getter("durability", |call| call.returns(this(call)?.durability)),
    Member::getter("db", |call| slot_or_null(call, OWNER)),
    Member::getter("error", |call| slot_or_null(call, ERROR)),
    handler!("abort"),
    handler!("complete"),
    handler!("error"),
    Member::method("abort", 0, |call| {
        require(call, this(call)?.is_open(), "InvalidStateError", FINISHED)?;
        abort(&call.host()?, call.null()?);
        call.undefined()
    }),
    Member::method("commit", 0, |call| {
        let transaction = this(call)?;
        require(call, transaction.state.get() == State::Active, "InvalidStateError", transaction.why_inactive())?;
        transaction.commit();
        call.undefined()
    }),
    Member::method("objectStore", 1, |call| {
        let (transaction, name) = (this(call)?, call.string(0)?);
        require(call, transaction.is_open(), "InvalidStateError", FINISHED)?;
        let store = transaction.connection.schema.borrow().store_named(&name).filter(|it| transaction.covers(*it));
        let store = store.ok_or_else(|| refuse(call, "NotFoundError", NO_SUCH_STORE))?;
        store::handle(&call.host()?, Source { store, index: None })
    }),
]);

#[derive(Clone, Copy, PartialEq)]
enum State {
    Active,
    Inactive,
    Committing,
    /// Answers that are still on their way no longer count.
    Aborted,
    Committed,
}

pub struct Transaction {
    line: Line,
    pub connection: Rc<Connection>,
    pub mode: Mode,
    scope: BTreeSet<PartId>,
    durability: &'static str,
    state: Cell<State>,
    /// The requests that wait for an answer, oldest first.
    requests: RefCell<VecDeque<Kept>>,
    failures_heard: Cell<usize>,
    /// For an upgrade, what an abort goes back to.
    schema_before: Cell<Option<Schema>>,
}

fn this(call: &Call<'_>) -> Result<Rc<Transaction>> {
    call.this_as()
}

impl Transaction {
    pub fn is_open(&self) -> bool {
        matches!(self.state.get(), State::Active | State::Inactive)
    }

    pub fn check_active(&self, call: &Call<'_>) -> Result<()> {
        require(call, self.state.get() == State::Active, "TransactionInactiveError", self.why_inactive())
    }

    /// Keeps the getters of a value that is being cloned from making requests.
    pub fn while_inactive<T>(&self, work: impl FnOnce() -> T) -> T {
        self.change_state(State::Active, State::Inactive);
        let outcome = work();
        self.change_state(State::Inactive, State::Active);
        outcome
    }

    pub fn alter(&self, alteration: Alteration) -> Source {
        self.line.send(Command::Run(Operation::Alter(alteration.clone())));
        self.connection.schema.borrow_mut().alter(alteration)
    }

    /// Sends an operation, whose answer goes to `request`.
    pub fn run(&self, request: &Host<'_>, operation: Operation) {
        payload::<Request>(request).is_done.set(false);
        self.requests.borrow_mut().push_back(Kept::new(request.object().ctx(), request.clone()));
        self.line.send(Command::Run(operation));
    }

    fn covers(&self, store: PartId) -> bool {
        self.mode == Mode::VersionChange || self.scope.contains(&store)
    }

    fn why_inactive(&self) -> &'static str {
        if self.is_open() { "The transaction is not active." } else { FINISHED }
    }

    fn change_state(&self, from: State, to: State) {
        self.state.update(|state| if state == from { to } else { state });
    }

    fn deactivate(&self) {
        self.change_state(State::Active, State::Inactive);
        if self.is_open() && self.requests.borrow().is_empty() {
            self.commit();
        }
    }

    fn commit(&self) {
        self.state.set(State::Committing);
        self.line.send(Command::Commit(self.failures_heard.get()));
    }
}

fn create<'js>(
    database: &Host<'js>,
    line: Line,
    mode: Mode,
    scope: BTreeSet<PartId>,
    durability: &'static str,
) -> Result<Host<'js>> {
    let (ctx, connection, number) = (database.object().ctx(), payload::<Connection>(database), line.number);
    connection.transactions.update(|count| count + 1);
    let (state_now, (requests, failures_heard, schema_before)) = (Cell::new(State::Active), Default::default());
    let transaction = Transaction {
        line,
        connection,
        mode,
        scope,
        durability,
        state: state_now,
        requests,
        failures_heard,
        schema_before,
    };
    let transaction = TRANSACTION.create(ctx, Rc::new(transaction))?;
    transaction.set_slot(OWNER, database.clone());
    state::<Live>(ctx).transactions.add(number, &transaction);
    Ok(transaction)
}

pub fn begin<'js>(
    database: &Host<'js>,
    mode: Mode,
    scope: BTreeSet<PartId>,
    durability: &'static str,
) -> Result<Host<'js>> {
    let ctx = database.object().ctx();
    let line = Line::new(ctx, payload::<Connection>(database).line.database.clone());
    line.send(Command::Begin(mode, scope.clone()));
    let object = create(database, line, mode, scope, durability)?;
    let transaction = payload::<Transaction>(&object);
    after_microtasks(ctx, move || transaction.deactivate());
    Ok(object)
}

pub fn begin_upgrade<'js>(database: &Host<'js>, version: u64) -> Result<Host<'js>> {
    let connection = payload::<Connection>(database);
    let upgrade = create(database, connection.line.clone(), Mode::VersionChange, BTreeSet::new(), "default")?;
    payload::<Transaction>(&upgrade).schema_before.set(Some(connection.schema.borrow().clone()));
    connection.schema.borrow_mut().version = version;
    Ok(upgrade)
}

/// Makes a request of `source`, which is a store, an index or a cursor in this transaction.
pub fn request<'js>(
    transaction: &Host<'js>,
    source: Host<'js>,
    shape: Shape,
    operation: Operation,
) -> Result<Host<'js>> {
    let request = REQUEST.create(transaction.object().ctx(), Rc::new(Request::new(shape)))?;
    request.set_slot(OWNER, transaction.clone());
    request.set_slot(SOURCE, source);
    payload::<Transaction>(transaction).run(&request, operation);
    Ok(request)
}

/// Fires an event whose listeners may make requests. Unless they cancel it, `error` aborts the transaction.
pub fn fire_active<'js>(
    object: &Host<'js>,
    request: &Host<'js>,
    event: NewEvent,
    error: Option<Value<'js>>,
) -> Result<()> {
    let (ctx, transaction) = (object.object().ctx(), payload::<Transaction>(object));
    transaction.change_state(State::Inactive, State::Active);
    let fired = event.fire_and_inspect(ctx, request)?;
    let error = match fired.has_listener_thrown() {
        true => Some(exception(ctx, &Failure::new("AbortError", "Uncaught exception in event handler."))?),
        false => error.filter(|_| !fired.is_cancelled()),
    };
    match error {
        Some(error) if transaction.is_open() => abort(object, error),
        _ => transaction.deactivate(),
    }
    Ok(())
}

fn abort<'js>(object: &Host<'js>, error: Value<'js>) {
    mark_aborted(object, error);
    payload::<Transaction>(object).line.send(Command::Abort);
}

fn mark_aborted<'js>(object: &Host<'js>, error: Value<'js>) {
    let transaction = payload::<Transaction>(object);
    if transaction.state.replace(State::Aborted) != State::Aborted {
        object.set_slot(ERROR, error);
    }
    if let Some(schema) = transaction.schema_before.take() {
        transaction.connection.schema.replace(schema);
    }
}

pub fn hear(object: &Host<'_>, report: Report) -> Result<()> {
    let (ctx, transaction) = (object.object().ctx(), payload::<Transaction>(object));
    let next_request = || Host::of(&transaction.requests.borrow_mut().pop_front()?.value(ctx).ok()?);
    match report {
        Report::Answer(answer) if transaction.state.get() != State::Aborted => {
            let Some(request) = next_request() else { return Ok(()) };
            transaction.failures_heard.update(|count| count + usize::from(answer.is_err()));
            let outcome = match answer {
                Ok(answer) => Ok(result_of(&request, answer)?),
                Err(failure) => Err(exception(ctx, &failure)?),
            };
            fire_active(object, &request, settle(&request, outcome.clone()), outcome.err())
        }
        Report::Aborted(cause) => {
            mark_aborted(object, cause.map_or(Ok(Value::new_null(ctx.clone())), |cause| exception(ctx, &cause))?);
            let failure =
                Failure::new("AbortError", "The transaction was aborted, so the request cannot be fulfilled.");
            while let Some(request) = next_request() {
                settle(&request, Err(exception(ctx, &failure)?)).fire(ctx, &request)?;
            }
            finish(object, NewEvent::new("abort").bubbles())
        }
        Report::Committed => {
            transaction.state.set(State::Committed);
            finish(object, NewEvent::new("complete"))
        }
        _ => Ok(()),
    }
}

fn finish(object: &Host<'_>, event: NewEvent) -> Result<()> {
    let (ctx, transaction) = (object.object().ctx(), payload::<Transaction>(object));
    let (live, connection) = (state::<Live>(ctx), &transaction.connection);
    live.transactions.remove(transaction.line.number);
    event.fire(ctx, object)?;
    if let Some(request) = live.open_requests.get(ctx, transaction.line.number) {
        request.set_slot(OWNER, Value::new_null(ctx.clone()));
    }
    connection.transactions.update(|count| count - 1);
    if connection.is_closing.get() {
        connection::close(&owner(object));
    }
    Ok(())
}
