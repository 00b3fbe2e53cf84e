use crate::page::open;
use crate::support::Fixture;
use extsim_web::Page;

fn loaded(html: &str) -> (Page, [Fixture; 2]) {
    let (page, worlds) = open(html);
    while page.parse_further() {}
    (page, worlds)
}

#[test]
fn worlds_share_nodes_but_not_what_scripts_put_on_them() {
    let (_page, [main, isolated]) = loaded("<p id=a>text");
    main.run("const p = document.querySelector('p'); p.secret = 1; p.append('!'); Node.prototype.patched = true");
    let seen = isolated.run("const p = document.getElementById('a'); console.log(p.textContent, p.secret, p.patched)");
    assert_eq!(seen, ["text! undefined undefined"]);
}

#[test]
fn trees_that_no_script_can_reach_are_freed() {
    let (page, [main, _]) = loaded("<body>");
    let churn = "for (let i = 0; i < 5000; i++) {
        const item = document.createElement('div');
        item.innerHTML = '<b>x</b><template><i></i></template>';
        item.firstChild.addEventListener('click', () => item.remove());
    }";
    main.run(churn);
    assert!(page.node_count() > 25_000);
    page.tidy();
    assert!(page.node_count() < 20, "{} nodes are left", page.node_count());
}

#[test]
fn one_wrapper_keeps_its_whole_tree_with_the_wrappers_of_every_world() {
    let (page, [main, isolated]) = loaded("<div><b></b><i></i></div>");
    isolated.run("document.querySelector('i').mark = 'kept'");
    main.run(
        "var held = document.querySelector('b');
         var made = new DOMParser().parseFromString('<p>', 'text/html').createElement('u');
         made.ownerDocument.mark = 'owner';
         held.parentNode.remove();
         for (let i = 0; i < 20000; i++) document.createElement('p');",
    );
    page.tidy();
    assert!(page.node_count() < 30);
    assert_eq!(main.run("document.body.append(held.parentNode); console.log(made.ownerDocument.mark)"), ["owner"]);
    assert_eq!(isolated.run("console.log(document.querySelector('i').mark)"), ["kept"]);
}

#[test]
fn a_very_deep_tree_can_be_built_copied_searched_and_written_out() {
    let (_page, [main, _]) = loaded("<body>");
    let source = "
        let deepest = document.body;
        for (let i = 0; i < 100000; i++) deepest = deepest.appendChild(document.createElement('b'));
        const copy = document.body.cloneNode(true);
        console.log(copy.isEqualNode(document.body), copy.innerHTML.length, copy.querySelector(':empty').localName);";
    assert_eq!(main.run(source), ["true 700000 b"]);
}
