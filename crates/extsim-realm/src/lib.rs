//! QuickJS realms with deterministic budgets.
