use extsim_isolate::{Plan, Program};
use extsim_kernel::{Entry, Event, Time};
use serde_json::json;
use std::sync::mpsc::channel;

fn run(plan: &Plan, program: &Program) -> Vec<Entry> {
    let (sender, entries) = channel();
    plan.run(program, drop, move |entry| sender.send(entry).unwrap()).unwrap();
    entries.try_iter().collect()
}

#[test]
fn a_plan_runs_again_and_again_with_other_faults() {
    let program = Program::open("../../examples/plugins/notes.mjs".as_ref()).unwrap();
    let mut plan = Plan::default();
    plan.grants = vec!["workspace.read".into(), "workspace.write".into()];
    plan.files = Some([("a".into(), Vec::new())].into());
    plan.commands = vec![("append".into(), Some(json!({ "path": "a", "line": "x" })))];
    let calm = run(&plan, &program);
    assert_eq!(calm[0].event, Event::Result { command: "append".into(), value: json!({ "lines": 1 }) });
    assert_eq!(run(&plan, &program), calm);

    plan.faults = vec![json!({ "operation": "file.write", "kind": "drop" })];
    let [Entry { event: Event::Error(failure), time, .. }] = &run(&plan, &program)[..] else { panic!("it passed") };
    assert!(failure.message.contains("budget_exceeded"), "{failure:?}");
    assert_eq!(*time, Time::from_millis(5000));
}
