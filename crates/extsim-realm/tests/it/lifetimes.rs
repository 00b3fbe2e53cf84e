use crate::{URL, clean, eval, failure, realm, realm_in, run, thrown};
use extsim_realm::{
    Engine, Interface, Kept, Limits, Realm, RealmOptions, closure, run_script, set_state, state, try_state,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

static THING: Interface = Interface::new("Thing");

fn keep(realm: &Realm, source: &str) -> Kept {
    clean(realm.enter(|ctx| Ok(Kept::new(ctx, run_script(ctx, URL, source)?))))
}

fn share(realm: &Realm, name: &str, value: &Kept) -> extsim_realm::Outcome<()> {
    realm.enter(|ctx| ctx.globals().set(name, value.value(ctx)?))
}

#[test]
fn state_is_per_realm_and_dropped_with_it() {
    let engine = Engine::new(Limits::default());
    let (first, second, witness) = (realm_in(&engine), realm_in(&engine), Rc::new(()));
    clean(first.enter(|ctx| {
        set_state(ctx, witness.clone());
        Ok(state::<Cell<u8>>(ctx).replace(5))
    }));
    assert_eq!(clean(first.enter(|ctx| Ok(state::<Cell<u8>>(ctx).get()))), 5);
    assert_eq!(clean(second.enter(|ctx| Ok(try_state::<Cell<u8>>(ctx)))), None);
    drop(first);
    assert_eq!(Rc::strong_count(&witness), 1);
}

#[test]
fn a_kept_value_may_outlive_its_realm_and_engine() {
    let engine = Engine::new(Limits::default());
    let (first, second) = (realm_in(&engine), realm_in(&engine));
    let kept = keep(&first, "({ x: 1 })");
    clean(share(&second, "shared", &kept));
    assert!(failure(share(&realm(), "foreign", &kept)).message.starts_with("TypeError"));
    drop(first);
    assert_eq!(failure(share(&second, "late", &kept)).message, "TypeError: The value's realm is gone");
    assert_eq!(eval(&second, "shared.x"), "1");
    drop((second, engine));
    drop(kept);
}

#[test]
fn a_cycle_through_a_slot_is_collected() {
    let engine = Engine::new(Limits::default());
    let (realm, payload) = (realm_in(&engine), Rc::new(()));
    let kept = clean(realm.enter(|ctx| {
        let thing = THING.create(ctx, payload.clone())?;
        thing.set_slot(2, thing.clone());
        assert!(thing.slot(0).is_undefined());
        Ok(Kept::new(ctx, thing))
    }));
    engine.collect_garbage();
    assert_eq!(Rc::strong_count(&payload), 2);
    drop(kept);
    engine.collect_garbage();
    assert_eq!(Rc::strong_count(&payload), 1);
}

#[test]
fn a_realm_may_drop_itself_with_jobs_pending() {
    let engine = Engine::new(Limits::default());
    let (parent, child) = (realm_in(&engine), realm_in(&engine));
    clean(share(&parent, "child", &keep(&child, "globalThis")));
    let child = RefCell::new(Some(child));
    clean(parent.enter(|ctx| {
        let globals = child.borrow().as_ref().unwrap().ctx(ctx).unwrap().globals();
        globals.set("close", closure(globals.ctx(), "", 0, move |call| call.returns(child.take().is_some()))?)
    }));
    eval(&parent, "child.eval('(async () => { close(); await 0; globalThis.ran = true; })()')");
    assert_eq!(eval(&parent, "child.ran"), "true");
    assert_eq!(thrown(&parent, "child.close()"), "TypeError: The function's realm is gone");
}

#[test]
fn a_job_of_a_dropped_realm_survives_a_collection() {
    let engine = Engine::new(Limits::default());
    let (survivor, dropped) = (realm_in(&engine), realm_in(&engine));
    clean(share(&survivor, "later", &keep(&dropped, "queueMicrotask")));
    drop(dropped);
    let source = "var ran; (0, later)(() => (ran = true)); later = null; for (let i = 0; i < 1e5; i++) { const a = []; a[0] = a; } 0";
    eval(&survivor, source);
    assert_eq!(eval(&survivor, "ran"), "true");
}

#[test]
fn dropped_realms_give_their_memory_back() {
    let engine = Engine::new(Limits::default());
    let churn = |count| {
        for _ in 0..count {
            let realm = engine.realm(RealmOptions::default().refuse_eval("no")).unwrap();
            let kept = keep(
                &realm,
                "globalThis.all = [new Date(), new WeakRef({}), new Error().stack, new Array(999).fill(0)]",
            );
            clean(
                realm.enter(|ctx| ctx.globals().set("cycle", closure(ctx, "", 0, move |call| kept.value(call.ctx()))?)),
            );
        }
        engine.memory()
    };
    let warm = churn(16);
    assert!(churn(160) <= warm + warm / 2, "{warm} grew to {}", engine.memory());
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn realms_that_share_values_may_go_in_any_order(moves in prop::collection::vec((0..6, 0..3usize, 0..3usize), 1..40)) {
        let engine = Engine::new(Limits::default());
        let mut realms = [(); 3].map(|()| realm_in(&engine));
        let payload = Rc::new(());
        for (action, one, other) in moves {
            match action {
                0 => realms[one] = realm_in(&engine),
                1 => engine.collect_garbage(),
                2 => clean(share(&realms[other], "peer", &keep(&realms[one], "globalThis"))),
                3 => clean(realms[one].enter(|ctx| {
                    let thing = THING.create(ctx, payload.clone())?;
                    thing.set_slot(0, realms[other].ctx(ctx).unwrap().globals());
                    ctx.globals().set("thing", thing)
                })),
                _ => {
                    let source = "var peer, settled = false; (peer ?? this).Promise.resolve().then(() => (settled = true))";
                    clean(run(&realms[one], source));
                    prop_assert_eq!(eval(&realms[one], "settled"), "true");
                }
            }
        }
        drop((realms, engine));
        prop_assert_eq!(Rc::strong_count(&payload), 1);
    }
}
