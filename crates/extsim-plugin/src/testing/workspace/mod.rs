//! A workspace: the port's calls, captures and subscriptions, over any [`Files`].

mod listing;
mod memory;
mod port;
mod request;

pub use listing::{Entry, ensure_portable};
pub use memory::MemoryFiles;
pub use port::{Files, too_large};

use super::{Lifetime, leaks};
use crate::data::{Field, Value};
use crate::model::{Args, Context, Id, State, unknown};
use crate::{Code, Error, Result, object};
use extsim_kernel::{Ledger, Resource, ResourceKind, Ticket};
use port::Capture;
use request::{Action, Request};
use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_SUBSCRIPTIONS: usize = 32;

/// The state of a model that answers the `workspace.…` operations.
pub struct Workspace {
    files: Box<dyn Files>,
    /// Subscriptions, and a file handle for each port call in flight.
    open: Ledger,
    requests: BTreeMap<Ticket, Request>,
    captures: BTreeMap<Id, Rc<Capture>>,
    lifetime: Lifetime,
}

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    if name == "new" {
        let options = args.get(0, "options").options(&["files", "runtime", "faults", "authorize"])?;
        options.maybe("authorize", Field::function)?;
        if options.optional("faults").is_some() {
            args.get(1, "options.faults.invoke").function()?;
        }
        return state.set(Workspace::new(options.maybe("files", MemoryFiles::parse)?.unwrap_or_default()));
    }
    let workspace = state.get::<Workspace>()?;
    Ok(match name {
        "checkPath" => request::path(args.get(0, "operation").key()?, &args.get(1, "path")).map(drop)?.into(),
        "close" => {
            workspace.close(Ticket(args.id(0)?));
            Value::Undefined
        }
        "forgetCapture" => {
            workspace.captures.remove(&args.id(0)?);
            Value::Undefined
        }
        "inspect" => workspace.inspect()?,
        "describeOpen" => leaks::describe(workspace.open.iter().map(|(_, resource)| resource)),
        "dispose" => {
            workspace.dispose();
            Value::Undefined
        }
        _ => workspace.dispatch_while_alive(name, args, cx)?,
    })
}

impl Workspace {
    pub fn new(files: impl Files) -> Workspace {
        Workspace {
            files: Box::new(files),
            open: Ledger::default(),
            requests: BTreeMap::new(),
            captures: BTreeMap::new(),
            lifetime: Lifetime::new("the workspace"),
        }
    }

    fn dispatch_while_alive(&mut self, name: &str, args: &Args, cx: &mut Context) -> Result<Value> {
        self.lifetime.check()?;
        Ok(match name {
            "authorize" if args.get(1, "verdict").value.is_true() => Value::Undefined,
            "authorize" => {
                let access = args.get(0, "access").string()?;
                return Err(Code::PermissionDenied.error(format!("workspace.{access} is not granted")));
            }
            "open" => self.open(args)?,
            "perform" => self.perform(Ticket(args.id(0)?), cx)?,
            "setFile" => {
                self.memory()?.set(args.get(0, "path").path()?, memory::contents(&args.get(1, "content"))?)?;
                self.announce_change(cx);
                Value::Undefined
            }
            "removeFile" => {
                let existed = self.memory()?.remove(args.get(0, "path").path()?);
                if existed {
                    self.announce_change(cx);
                }
                existed.into()
            }
            "snapshot" => {
                let root = args.get(0, "root").path_or_root()?;
                listing::snapshot(root, self.files.entries(root)?, cx.now())?
            }
            "subscribe" => {
                let root = args.get(0, "root").path_or_root()?;
                args.get(1, "callback").function()?;
                if self.subscriptions().count() >= MAX_SUBSCRIPTIONS {
                    return Err(Error::invalid(format!("the workspace already has {MAX_SUBSCRIPTIONS} subscriptions")));
                }
                let subscription = Resource::new(ResourceKind::Subscription).detail(format!("to {root:?}"));
                self.open.open(subscription.site(leaks::site(args, 2))).0.into()
            }
            _ => return Err(unknown(name)),
        })
    }

    /// Gives `{id, access}`. The call holds a handle until `close`.
    fn open(&mut self, args: &Args) -> Result<Value> {
        let operation = args.get(0, "operation").key()?;
        let capture = || self.captures.get(&args.id(2)?).cloned().ok_or_else(|| Error::invalid("no such capture"));
        let request = Request::parse(operation, args, capture)?;
        let handle = Resource::new(ResourceKind::FileHandle).detail(format!("{operation} of {:?}", request.path));
        let (ticket, access) = (self.open.open(handle), request.access());
        self.requests.insert(ticket, request);
        Ok(object! { "id": ticket.0, "access": access })
    }

    fn perform(&mut self, ticket: Ticket, cx: &mut Context) -> Result<Value> {
        let Request { path, action } =
            self.requests.get(&ticket).ok_or_else(|| Error::invalid("the call has ended"))?;
        match action {
            Action::Read => port::read_file(&*self.files, path),
            Action::List => port::list_files(&*self.files, path),
            Action::Write { content, expected_revision } => {
                let written = port::write_file(&mut *self.files, path, content, expected_revision.as_deref())?;
                self.announce_change(cx);
                Ok(written)
            }
            Action::Capture => {
                let (id, capture) = (cx.next_id(), Capture::new(&*self.files, path)?);
                let answer = object! { "id": id, "file": capture.describe() };
                self.captures.insert(id, Rc::new(capture));
                Ok(answer)
            }
            Action::Chunk(capture, range) => Ok(capture.chunk(range.clone())),
        }
    }

    fn close(&mut self, ticket: Ticket) {
        self.open.close(ticket);
        self.requests.remove(&ticket);
    }

    fn memory(&mut self) -> Result<&mut MemoryFiles> {
        let files: &mut dyn Any = &mut *self.files;
        files.downcast_mut().ok_or_else(|| Error::invalid("this workspace is not in memory"))
    }

    fn subscriptions(&self) -> impl Iterator<Item = Ticket> {
        self.open.iter().filter(|(_, resource)| resource.kind == ResourceKind::Subscription).map(|(ticket, _)| ticket)
    }

    fn announce_change(&self, cx: &mut Context) {
        self.subscriptions().for_each(|subscription| cx.emit("changed", subscription.0));
    }

    fn inspect(&mut self) -> Result<Value> {
        let (subscriptions, handles) = (self.subscriptions().count(), self.requests.len());
        let files = self.memory()?;
        Ok(
            object! { "files": files.count(), "bytes": files.bytes(), "subscriptions": subscriptions, "handles": handles },
        )
    }

    fn dispose(&mut self) {
        self.lifetime.end();
        self.files = Box::new(MemoryFiles::default());
        self.captures.clear();
        for subscription in self.subscriptions().collect::<Vec<_>>() {
            self.close(subscription);
        }
    }
}
