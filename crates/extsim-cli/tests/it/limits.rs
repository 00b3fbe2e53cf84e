use crate::project::Project;

#[track_caller]
fn assert_ends_at_a_limit(source: &str) {
    let run = Project::with_worker(source).run("ext --json").exits(1);
    assert_eq!(run.field("error", "kind"), ["limit-exceeded"]);
    // It is in the location or, when the engine knows no line, in the message.
    run.prints("/worker.js");
}

#[test]
fn an_endless_loop_is_an_error_that_names_the_script() {
    assert_ends_at_a_limit("for (;;) try { for (;;); } catch {}");
}

#[test]
fn an_allocation_bomb_is_an_error_that_names_the_script() {
    assert_ends_at_a_limit("const kept = []; for (;;) kept.push(new ArrayBuffer(1 << 24));");
}

#[test]
fn a_busy_wait_finishes() {
    let source = "const end = Date.now() + 500; while (Date.now() < end); console.log('done');";
    assert_eq!(Project::with_worker(source).run("ext --json").exits(0).console(), ["done"]);
}
