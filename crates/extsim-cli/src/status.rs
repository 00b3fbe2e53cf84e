/// How a command ended. The number is its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean = 0,
    Failed = 1,
    BadInput = 2,
    /// Nothing failed, but something that is not simulated was used.
    Unsupported = 3,
    /// Ctrl-C ended a search that had found nothing. Shells use the same number.
    Interrupted = 130,
}
