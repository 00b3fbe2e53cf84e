use crate::{clean, eval, realm, thrown};
use extsim_realm::rquickjs::IntoJs;
use extsim_realm::{Attributes, Interface, Member, Realm, define_lazy, define_members, state, write_buffer};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

type Name = RefCell<String>;

static ANIMAL: Interface = Interface::new("Animal").members(&[
    Member::constant("LEGS", 4.0),
    Member::accessor(
        "name",
        |call| call.returns(call.this_as::<Name>()?.borrow().clone()),
        |call| call.returns(call.this_as::<Name>()?.replace(call.string(0)?)),
    ),
    Member::method("meet", 1, |call| call.returns(call.instance(0, &ANIMAL)?)),
    Member::method("wait", 1, |call| call.undefined()).promise(),
]);

static DOG: Interface = Interface::new("Dog")
    .parent(&ANIMAL)
    .constructor(1, |call| call.construct(Rc::new(Name::new(call.string(0)?))))
    .members(&[Member::method("bark", 0, |call| call.returns("woof"))])
    .statics(&[Member::method("animal", 0, |call| call.returns(ANIMAL.create(call.ctx(), Rc::new(Name::default()))?))])
    .finish(|_, prototype| prototype.set("finished", true));

static HELPERS: &[Member] = &[
    Member::method("text", 1, |call| call.returns(call.string(0)?)),
    Member::method("bytes", 1, |call| call.returns(call.bytes(0)?)),
    Member::method("fill", 1, |call| call.returns(write_buffer(&call.arg(0), &[7; 3]))),
    Member::method("convert", 0, |call| {
        call.returns(format!(
            "{} {} {} {:?}",
            call.number(0)?,
            call.int32(1)?,
            call.boolean(2),
            call.optional_string(3)?
        ))
    }),
];

fn zoo() -> Realm {
    let realm = realm();
    clean(realm.enter(|ctx| {
        ANIMAL.expose(ctx)?;
        DOG.expose(ctx)?;
        define_members(&ctx.globals(), "Window", HELPERS)?;
        define_lazy(&ctx.globals(), "lazy", Attributes::HIDDEN, |ctx| {
            let builds = state::<Cell<u8>>(ctx);
            builds.set(builds.get() + 1);
            format!("build {}", builds.get()).into_js(ctx)
        })
    }));
    realm
}

#[test]
fn an_interface_has_the_shape_that_webidl_gives() {
    let realm = zoo();
    for (source, expected) in [
        ("new Dog('Rex')", "[object Dog]"),
        (
            "[Dog.name, Dog.length, typeof Dog, Dog instanceof Function, Dog.prototype.finished]",
            "Dog,1,function,true,true",
        ),
        ("Object.getPrototypeOf(Dog) === Animal && new Dog(1) instanceof Animal", "true"),
        ("Object.keys(Animal.prototype)", "LEGS,name,meet,wait"),
        ("Dog.LEGS = 3; [Dog.LEGS, new Dog(1).LEGS]", "4,4"),
        ("var dog = new Dog('Rex'); dog.name += '!'; [dog.name, Reflect.ownKeys(dog).length]", "Rex!,0"),
        ("class Pup extends Dog { yip() { return this.bark(); } }; new Pup('').yip()", "woof"),
        ("Object.keys(globalThis).includes('Dog')", "false"),
    ] {
        assert_eq!(eval(&realm, source), expected, "{source}");
    }
}

#[test]
fn misuse_throws_chromiums_errors() {
    let realm = zoo();
    for (source, expected) in [
        ("new Animal()", "Failed to construct 'Animal': Illegal constructor"),
        ("Animal()", "Illegal constructor"),
        ("new Dog()", "Failed to construct 'Dog': 1 argument required, but only 0 present."),
        ("new Dog(1).meet({})", "Failed to execute 'meet' on 'Animal': parameter 1 is not of type 'Animal'."),
        ("new Dog(1).wait()", "Failed to execute 'wait' on 'Animal': 1 argument required, but only 0 present."),
        ("text(Symbol())", "Failed to execute 'text' on 'Window': Cannot convert a Symbol value to a string"),
        ("Dog.prototype.name", "Illegal invocation"),
        ("Object.create(new Dog(1)).bark()", "Illegal invocation"),
        ("new Proxy(new Dog(1), {}).bark()", "Illegal invocation"),
        ("Dog.prototype.bark.call(Dog.animal())", "Illegal invocation"),
        ("(0, Dog.prototype.bark)()", "Illegal invocation"),
    ] {
        assert_eq!(thrown(&realm, source), format!("TypeError: {expected}"), "{source}");
    }
    assert_eq!(eval(&realm, "new Dog(1).wait().catch(() => {})"), "[object Promise]");
}

#[test]
fn the_global_object_can_be_an_instance() {
    let realm = zoo();
    clean(realm.enter(|ctx| DOG.adopt(&ctx.globals(), Rc::new(Name::new("Top".into()))).map(drop)));
    assert_eq!(eval(&realm, "[bark(), name, this, this instanceof Dog]"), "woof,Top,[object Dog],true");
}

#[test]
fn an_error_is_described_through_its_interfaces_getters() {
    let realm = zoo();
    assert_eq!(thrown(&realm, "throw Object.assign(new Dog('Rex'), { message: 'bit' })"), "Rex: bit");
}

#[test]
fn arguments_convert_as_in_webidl() {
    let realm = zoo();
    assert_eq!(eval(&realm, "convert('1.5', 2 ** 32 - 1, 'x', null)"), "1.5 -1 true Some(\"null\")");
    assert_eq!(eval(&realm, "convert()"), "NaN 0 false None");
    eval(&realm, "var all = new Uint8Array([1, 2, 3, 4]), { buffer } = all");
    assert_eq!(
        eval(&realm, "[buffer, new Uint16Array(buffer, 2), new DataView(buffer, 1, 2)].map(bytes).join(' ')"),
        "1,2,3,4 3,4 2,3"
    );
    assert_eq!(eval(&realm, "[fill(all.subarray(2)), all]"), "2,1,2,7,7");
    assert_eq!(eval(&realm, "buffer.transfer(); [bytes(all).length, bytes(buffer).length]"), "0,0");
    assert!(thrown(&realm, "bytes([1])").ends_with("not of type '(ArrayBuffer or ArrayBufferView)'."));
}

#[test]
fn a_lazy_property_acts_as_a_data_property() {
    for (source, expected) in [
        ("[lazy, lazy]", "build 1,build 1"),
        (
            "lazy; JSON.stringify(Object.getOwnPropertyDescriptor(this, 'lazy'))",
            r#"{"value":"build 1","writable":true,"enumerable":false,"configurable":true}"#,
        ),
        ("'use strict'; lazy = undefined; lazy", "undefined"),
        ("var lazy; lazy", "build 1"),
        ("var lazy = 1; lazy", "1"),
        ("let lazy = 1; [lazy, this.lazy]", "1,build 1"),
        ("class lazy {}; typeof lazy", "function"),
        ("function lazy() {}; typeof this.lazy", "function"),
        ("delete this.lazy; typeof lazy", "undefined"),
        ("const heir = Object.create(this); heir.lazy = 1; [heir.lazy, lazy]", "1,build 1"),
        ("Object.freeze(this); [lazy, lazy]", "build 1,build 1"),
        ("const get = this.__lookupGetter__('lazy'); lazy = 1; [get(), get(), lazy]", "build 1,build 1,1"),
    ] {
        assert_eq!(eval(&zoo(), source), expected, "{source}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn only_lone_surrogates_are_replaced(units in prop::collection::vec(prop_oneof![0..0x100u16, 0xd7f0..0xe010u16], 0..12)) {
        let text = eval(&zoo(), &format!("text(String.fromCharCode(...{units:?}))"));
        prop_assert_eq!(text, String::from_utf16_lossy(&units));
    }
}
