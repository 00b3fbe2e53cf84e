mod faults;
mod ledger;
mod scheduler;
