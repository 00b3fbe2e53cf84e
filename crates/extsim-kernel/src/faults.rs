use std::collections::VecDeque;
use std::time::Duration;

/// What goes wrong with one operation. Only after a [`Fault::Delay`] is the operation carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault<V> {
    /// It starts late.
    Delay(Duration),
    /// It is not allowed.
    Deny,
    /// Whatever serves it is gone.
    Disconnect,
    /// It is never answered.
    Drop,
    /// It is answered with this value.
    Corrupt(V),
    /// A quota is used up.
    Exhaust,
}

impl<V> Fault<V> {
    /// Its name in lower case, such as `deny`.
    pub fn kind(&self) -> &'static str {
        match self {
            Fault::Delay(_) => "delay",
            Fault::Deny => "deny",
            Fault::Disconnect => "disconnect",
            Fault::Drop => "drop",
            Fault::Corrupt(_) => "corrupt",
            Fault::Exhaust => "exhaust",
        }
    }
}

/// Faults that each strike once, queued by the name of an operation, such as `file.read` or `storage.local.set`.
/// What a fault looks like to the caller is up to the model that takes it.
#[derive(Clone, Debug)]
pub struct Faults<V> {
    queue: VecDeque<(String, Fault<V>)>,
}

impl<V> Default for Faults<V> {
    fn default() -> Self {
        Faults { queue: VecDeque::new() }
    }
}

impl<V> Faults<V> {
    pub fn enqueue(&mut self, operation: impl Into<String>, fault: Fault<V>) {
        self.queue.push_back((operation.into(), fault));
    }

    /// Uses up the oldest fault that waits for this operation.
    pub fn take(&mut self, operation: &str) -> Option<Fault<V>> {
        let position = self.queue.iter().position(|(name, _)| name == operation)?;
        self.queue.remove(position).map(|(_, fault)| fault)
    }

    /// Whether a fault waits for this operation.
    pub fn awaits(&self, operation: &str) -> bool {
        self.queue.iter().any(|(name, _)| name == operation)
    }

    /// How many faults have not struck yet.
    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn clear(&mut self) {
        self.queue.clear();
    }
}
