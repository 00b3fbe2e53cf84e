use extsim_realm::{Engine, Fiber, Limits, RealmOptions, closure, run_script};
use std::cell::Cell;
use std::rc::Rc;

/// Runs a script in which `ask(text)` suspends the fiber.
fn fiber(ended: Rc<Cell<bool>>) -> Fiber {
    Fiber::new(move |suspender, source| {
        let realm = Engine::new(Limits::default()).realm(RealmOptions::default()).unwrap();
        let outcome = realm.enter(|ctx| {
            let ask = closure(ctx, "ask", 1, move |call| call.returns(suspender.suspend(call.string(0)?)))?;
            ctx.globals().set("ask", ask)?;
            run_script(ctx, "https://a.test/a.js", &source).map(drop)
        });
        ended.set(outcome.problems.is_empty());
    })
}

#[test]
fn suspended_tasks_take_turns_and_keep_their_own_stack_limits() {
    let source = "const dive = () => dive() + 1; const text = ask('ready'); try { dive() } catch { ask(text) }";
    let mut fibers = [(); 2].map(|()| fiber(Rc::default()));
    for (sent, heard) in [([source; 2], [Some("ready"); 2]), (["a", "b"], [Some("a"), Some("b")]), ([""; 2], [None; 2])]
    {
        for (index, fiber) in fibers.iter_mut().enumerate() {
            assert_eq!(fiber.resume(sent[index].into()).as_deref(), heard[index]);
        }
    }
}

#[test]
fn dropping_a_suspended_fiber_lets_its_task_end() {
    let ended = Rc::new(Cell::new(false));
    let mut fiber = fiber(ended.clone());
    fiber.resume("while (ask('more?'));".into());
    assert!(!ended.get());
    drop(fiber);
    assert!(ended.get());
}
