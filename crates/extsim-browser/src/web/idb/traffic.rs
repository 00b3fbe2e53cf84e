//! Who may use a database when: the queue of requests to open it, its connections, and the order of transactions.

use super::records::{Database, Undo};
use super::{Command, Failure, Mode, Operation, PartId, Report, Versions};
use crate::{ContextId, Owner};
use std::collections::{BTreeSet, VecDeque};

/// A context, and the number that it has given a request, a connection or a transaction.
type Handle = (ContextId, u32);

#[derive(Default)]
pub(super) struct Traffic {
    /// Only the first is being served.
    requests: VecDeque<Request>,
    connections: Vec<Handle>,
    /// Oldest first.
    transactions: Vec<Transaction>,
}

struct Request {
    handle: Handle,
    is_delete: bool,
    version: Option<u64>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Queued,
    /// The connections have been asked to close.
    Asked,
    Blocked,
    Upgrading {
        from: u64,
    },
}

struct Transaction {
    handle: Handle,
    mode: Mode,
    scope: BTreeSet<PartId>,
    waiting: VecDeque<Operation>,
    undo: Vec<Undo>,
    failures: usize,
    /// See [`Command::Commit`].
    commit: Option<usize>,
}

impl Transaction {
    fn new(handle: Handle, mode: Mode, scope: BTreeSet<PartId>, undo: Vec<Undo>) -> Transaction {
        Transaction { handle, mode, scope, waiting: VecDeque::new(), undo, failures: 0, commit: None }
    }

    fn must_wait_for(&self, earlier: &Transaction) -> bool {
        (self.mode != Mode::ReadOnly || earlier.mode != Mode::ReadOnly) && !self.scope.is_disjoint(&earlier.scope)
    }
}

impl Traffic {
    pub fn is_idle(&self) -> bool {
        self.requests.is_empty() && self.connections.is_empty() && self.transactions.is_empty()
    }

    pub fn upgraded_from(&self) -> Option<u64> {
        if let Stage::Upgrading { from } = self.requests.front()?.stage { Some(from) } else { None }
    }
}

/// One database, while a command is applied to it.
pub(super) struct Turn {
    pub database: Database,
    pub traffic: Traffic,
    pub reports: Vec<(Handle, Report)>,
}

impl Turn {
    pub fn obey(&mut self, handle: Handle, command: Command) {
        let Traffic { requests, connections, transactions } = &mut self.traffic;
        let request = |is_delete, version| Request { handle, is_delete, version, stage: Stage::Queued };
        match (command, transactions.iter().rposition(|it| it.handle == handle)) {
            (Command::Open(version), _) => requests.push_back(request(false, version)),
            (Command::Delete, _) => requests.push_back(request(true, None)),
            (Command::Close, _) => connections.retain(|it| *it != handle),
            (Command::Stay, _) => {
                if let Some(request) = requests.front_mut().filter(|it| it.stage == Stage::Asked) {
                    request.stage = Stage::Blocked;
                    let versions = Versions { old: self.database.schema.version, new: request.version };
                    self.reports.push((request.handle, Report::Blocked(versions)));
                }
            }
            (Command::Begin(mode, scope), _) => transactions.push(Transaction::new(handle, mode, scope, Vec::new())),
            (Command::Run(operation), Some(index)) => transactions[index].waiting.push_back(operation),
            (Command::Commit(handled), Some(index)) => transactions[index].commit = Some(handled),
            (Command::Abort, Some(index)) => self.finish(index, Report::Aborted(None)),
            // The browser has aborted it, and its context has yet to hear.
            (Command::Run(_) | Command::Commit(_) | Command::Abort, None) => {}
        }
    }

    pub fn forget(&mut self, owner: Owner) {
        while let Some(index) = self.traffic.transactions.iter().position(|it| it.handle.0.owner == owner) {
            self.finish(index, Report::Aborted(None));
        }
        self.traffic.requests.retain(|request| request.handle.0.owner != owner);
        self.traffic.connections.retain(|connection| connection.0.owner != owner);
        self.reports.clear();
    }

    /// Deletes the database under those who use it.
    pub fn destroy(&mut self) {
        while !self.traffic.transactions.is_empty() {
            self.finish(0, Report::Aborted(Some(Failure::new("UnknownError", "Connection is closing."))));
        }
        self.reports.extend(self.traffic.connections.drain(..).map(|connection| (connection, Report::Severed)));
        self.database = Database::default();
    }

    /// Does all that nothing holds up.
    pub fn advance(&mut self) {
        let mut index = 0;
        while let Some(transaction) = self.traffic.transactions.get(index) {
            let has_work = !transaction.waiting.is_empty() || transaction.commit.is_some();
            let may_run =
                has_work && !self.traffic.transactions[..index].iter().any(|it| transaction.must_wait_for(it));
            match may_run.then(|| self.run(index)).flatten() {
                Some(end) => self.finish(index, end),
                None => index += 1,
            }
        }
        while self.serve_first_request().is_some() {
            self.traffic.requests.pop_front();
        }
    }

    /// Says how the transaction ends, if it does.
    fn run(&mut self, index: usize) -> Option<Report> {
        let transaction = &mut self.traffic.transactions[index];
        while let Some(operation) = transaction.waiting.pop_front() {
            let is_request = !matches!(operation, Operation::Alter(_));
            let answer = self.database.run(operation, &mut transaction.undo);
            if is_request {
                transaction.failures += usize::from(answer.is_err());
                self.reports.push((transaction.handle, Report::Answer(answer)));
            } else if let Err(failure) = answer {
                return Some(Report::Aborted(Some(failure)));
            }
        }
        let unhandled = || Failure::new("UnknownError", "Transaction aborted due to an unhandled error.");
        let is_clean = transaction.commit? == transaction.failures;
        Some(if is_clean { Report::Committed } else { Report::Aborted(Some(unhandled())) })
    }

    fn finish(&mut self, index: usize, end: Report) {
        let Transaction { handle, mode, undo, .. } = self.traffic.transactions.remove(index);
        let is_aborted = matches!(end, Report::Aborted(_));
        self.reports.push((handle, end));
        if is_aborted {
            self.database.roll_back(undo);
        }
        if mode != Mode::VersionChange {
            return;
        }
        self.traffic.requests.pop_front();
        let report = if is_aborted {
            self.traffic.connections.clear();
            let message = "Version change transaction was aborted in upgradeneeded event handler.";
            Report::Refused(Failure::new("AbortError", message))
        } else {
            Report::Opened(self.database.schema.clone())
        };
        self.reports.push((handle, report));
    }

    /// `None` if there is none, or it has to wait.
    fn serve_first_request(&mut self) -> Option<()> {
        let Traffic { requests, connections, transactions } = &mut self.traffic;
        let request = requests.front_mut().filter(|it| !matches!(it.stage, Stage::Upgrading { .. }))?;
        let (handle, old) = (request.handle, self.database.schema.version);
        let new = (!request.is_delete).then(|| request.version.unwrap_or(old.max(1)));
        let report = match new {
            Some(new) if new < old => {
                let message = format!("The requested version ({new}) is less than the existing version ({old}).");
                Report::Refused(Failure::new("VersionError", &message))
            }
            Some(new) if new == old => {
                connections.push(handle);
                Report::Opened(self.database.schema.clone())
            }
            _ if !connections.is_empty() => {
                if request.stage == Stage::Queued {
                    request.stage = Stage::Asked;
                    self.reports
                        .extend(connections.iter().map(|it| (*it, Report::VersionChange(Versions { old, new }))));
                }
                return None;
            }
            Some(new) => {
                request.stage = Stage::Upgrading { from: old };
                connections.push(handle);
                let undo = vec![Undo::All(self.database.clone())];
                transactions.push(Transaction::new(handle, Mode::VersionChange, BTreeSet::new(), undo));
                self.reports.push((handle, Report::Upgrade(self.database.schema.clone(), new)));
                self.database.schema.version = new;
                return None;
            }
            None => {
                self.database = Database::default();
                Report::Deleted(Versions { old, new })
            }
        };
        self.reports.push((handle, report));
        Some(())
    }
}
