use super::Page;
use crate::Guest;
use extsim_package::World;

/// What runs one [`Page`]. Any method may be called during a task.
pub trait Embedder {
    /// Makes a [`Guest`] with [`Scope::window`](crate::Scope::window), in the engine of the page's group. Gives `None`
    /// if a limit leaves no room for it.
    fn make_world(&self, page: &Page, world: World) -> Option<Guest>;

    /// What the page's loading waited for is done. Its next step must run as a task of its own.
    fn resume_loading(&self);
}
