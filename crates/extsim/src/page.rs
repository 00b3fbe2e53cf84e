use crate::hub::Hub;
use crate::simulation::Runner;
use extsim_browser::Owner;
use extsim_browser::protocol::{DocumentSource, Downstream};
use extsim_package::World;
use extsim_web::GuestTask;
use std::rc::Rc;
pub struct PageRunner;
impl PageRunner {
    pub fn open(_: &Rc<Hub>, _: Owner, _: DocumentSource) -> Self {
        Self
    }
}
impl Runner for PageRunner {
    fn receive(&mut self, _: World, _: Downstream) {}
    fn run(&mut self, _: World, _: GuestTask) {}
    fn is_dead(&self) -> bool {
        false
    }
}
