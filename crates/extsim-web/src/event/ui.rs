//! The classes of event that come from the keyboard, the mouse and the like.

use super::base::{target, this};
use super::legacy::initialize;
use super::touch::touch_list;
use super::{Class, Type, event_class, field};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

type Fields = &'static [(&'static str, Type)];

const VIEW: (&str, Type) = ("view", Type::Instance("Window"));
const WHICH: Fields = &[("which", Type::Unsigned)];
const LOCKS: Fields = &[
    ("modifierAltGraph", Type::Flag),
    ("modifierCapsLock", Type::Flag),
    ("modifierFn", Type::Flag),
    ("modifierNumLock", Type::Flag),
    ("modifierScrollLock", Type::Flag),
    ("modifierSymbol", Type::Flag),
];
const MOUSE_OPTIONS: Fields = &[
    ("clientX", Type::Double(0.0)),
    ("clientY", Type::Double(0.0)),
    ("screenX", Type::Double(0.0)),
    ("screenY", Type::Double(0.0)),
    LOCKS[0],
    LOCKS[1],
    LOCKS[2],
    LOCKS[3],
    LOCKS[4],
    LOCKS[5],
];
const LEGACY_MODIFIERS: Fields =
    &[("ctrlKey", Type::Flag), ("altKey", Type::Flag), ("shiftKey", Type::Flag), ("metaKey", Type::Flag)];
const POINTER_OPTIONS: Fields = &[("coalescedEvents", Type::List), ("predictedEvents", Type::List)];
const INPUT_OPTIONS: Fields = &[("targetRanges", Type::List)];
const TOUCH_OPTIONS: Fields = &[("changedTouches", Type::List), ("targetTouches", Type::List), ("touches", Type::List)];
const WHEEL_OPTIONS: Fields = &[("wheelDeltaX", Type::Long), ("wheelDeltaY", Type::Long)];

event_class!(UI_EVENT = "UIEvent" { detail: Long, sourceCapabilities: Any, view: VIEW.1 } options WHICH members {
    Member::getter("which", which),
    Member::method("initUIEvent", 1, |call| initialize(call, &[VIEW, ("detail", Long)])),
});

event_class!(COMPOSITION_EVENT = "CompositionEvent" extends UI_EVENT { data: Text } members {
    Member::method("initCompositionEvent", 1, initialize_text),
});

pub static TEXT_EVENT: Class = Class {
    interface: Interface::new("TextEvent").parent(&UI_EVENT.interface).members(&[
        Member::getter("data", |call| field(call, "data", Type::Text)),
        Member::method("initTextEvent", 1, initialize_text),
    ]),
    dictionary: "UIEventInit",
    parents: &[],
    fields: &[],
    required: &[],
};

event_class!(FOCUS_EVENT = "FocusEvent" extends UI_EVENT { relatedTarget: Target });

event_class!(INPUT_EVENT = "InputEvent" extends UI_EVENT {
    data: OptionalText, dataTransfer: Instance("DataTransfer"), inputType: Text, isComposing: Flag,
} options INPUT_OPTIONS members {
    Member::method("getTargetRanges", 0, |call| field(call, "targetRanges", List)),
});

event_class!(KEYBOARD_EVENT = "KeyboardEvent" extends UI_EVENT {
    altKey: Flag, ctrlKey: Flag, metaKey: Flag, shiftKey: Flag,
    charCode: Unsigned, code: Text, isComposing: Flag, key: Text, keyCode: Unsigned, location: Unsigned, repeat: Flag,
} options LOCKS members {
    Member::constant("DOM_KEY_LOCATION_STANDARD", 0.0),
    Member::constant("DOM_KEY_LOCATION_LEFT", 1.0),
    Member::constant("DOM_KEY_LOCATION_RIGHT", 2.0),
    Member::constant("DOM_KEY_LOCATION_NUMPAD", 3.0),
    Member::method("getModifierState", 1, modifier_state),
    Member::method("initKeyboardEvent", 1, |call| {
        initialize(call, &[&[VIEW, ("key", Text), ("location", Unsigned)], LEGACY_MODIFIERS].concat())
    }),
});

event_class!(MOUSE_EVENT = "MouseEvent" extends UI_EVENT {
    altKey: Flag, ctrlKey: Flag, metaKey: Flag, shiftKey: Flag,
    button: Short, buttons: Unsigned, movementX: Long, movementY: Long, relatedTarget: Target,
} options MOUSE_OPTIONS members {
    Member::getter("screenX", |call| coordinate(call, "screenX")),
    Member::getter("screenY", |call| coordinate(call, "screenY")),
    Member::getter("clientX", |call| coordinate(call, "clientX")),
    Member::getter("clientY", |call| coordinate(call, "clientY")),
    Member::getter("x", |call| coordinate(call, "clientX")),
    Member::getter("y", |call| coordinate(call, "clientY")),
    Member::getter("pageX", |call| derived(call, "pageX", "clientX")),
    Member::getter("pageY", |call| derived(call, "pageY", "clientY")),
    Member::getter("layerX", |call| derived(call, "pageX", "clientX")),
    Member::getter("layerY", |call| derived(call, "pageY", "clientY")),
    Member::getter("offsetX", |call| derived(call, "offsetX", "clientX")),
    Member::getter("offsetY", |call| derived(call, "offsetY", "clientY")),
    Member::getter("fromElement", |call| end_of_move(call, true)),
    Member::getter("toElement", |call| end_of_move(call, false)),
    Member::method("getModifierState", 1, modifier_state),
    Member::method("initMouseEvent", 1, |call| {
        let numbers = ["detail", "screenX", "screenY", "clientX", "clientY"].map(|name| (name, Long));
        initialize(call, &[&[VIEW], &numbers[..], LEGACY_MODIFIERS, &[("button", Short), ("relatedTarget", Target)]].concat())
    }),
});

event_class!(DRAG_EVENT = "DragEvent" extends MOUSE_EVENT { dataTransfer: Instance("DataTransfer") });

event_class!(POINTER_EVENT = "PointerEvent" extends MOUSE_EVENT {
    altitudeAngle: Double(std::f64::consts::FRAC_PI_2), azimuthAngle: Double(0.0), height: Double(1.0), isPrimary: Flag,
    persistentDeviceId: Long, pointerId: Long, pointerType: Text, pressure: Double(0.0),
    tangentialPressure: Double(0.0), tiltX: Long, tiltY: Long, twist: Long, width: Double(1.0),
} options POINTER_OPTIONS members {
    Member::method("getCoalescedEvents", 0, |call| field(call, "coalescedEvents", List)),
    Member::method("getPredictedEvents", 0, |call| field(call, "predictedEvents", List)),
});

event_class!(WHEEL_EVENT = "WheelEvent" extends MOUSE_EVENT {
    deltaMode: Unsigned, deltaX: Double(0.0), deltaY: Double(0.0), deltaZ: Double(0.0),
} options WHEEL_OPTIONS members {
    Member::constant("DOM_DELTA_PIXEL", 0.0),
    Member::constant("DOM_DELTA_LINE", 1.0),
    Member::constant("DOM_DELTA_PAGE", 2.0),
    Member::getter("wheelDeltaX", |call| call.returns(wheel_delta(call, 'X')?)),
    Member::getter("wheelDeltaY", |call| call.returns(wheel_delta(call, 'Y')?)),
    Member::getter("wheelDelta", |call| match wheel_delta(call, 'Y')? {
        0 => call.returns(wheel_delta(call, 'X')?),
        vertical => call.returns(vertical),
    }),
});

event_class!(TOUCH_EVENT = "TouchEvent" extends UI_EVENT {
    altKey: Flag, ctrlKey: Flag, metaKey: Flag, shiftKey: Flag,
} options TOUCH_OPTIONS members {
    Member::getter("changedTouches", |call| touch_list(call, "changedTouches")),
    Member::getter("targetTouches", |call| touch_list(call, "targetTouches")),
    Member::getter("touches", |call| touch_list(call, "touches")),
});

fn initialize_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    initialize(call, &[VIEW, ("data", Type::Text)])
}

fn which<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (event, data) = (call.host()?, this(call)?);
    call.returns(match () {
        () if event.is(&KEYBOARD_EVENT.interface) => data.number("keyCode"),
        () if event.is(&MOUSE_EVENT.interface) && !(data.trusted.get() && data.get("which").is_some()) => {
            data.number("button") + 1.0
        }
        () => data.number("which"),
    })
}

fn modifier_state<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let name = match call.string(0)?.as_str() {
        "Alt" => "altKey".into(),
        "Accel" | "Control" => "ctrlKey".into(),
        "Meta" => "metaKey".into(),
        "Shift" => "shiftKey".into(),
        other => format!("modifier{other}"),
    };
    call.returns(this(call)?.flag(&name))
}

/// Only the events of a pointer itself have fractions.
fn coordinate<'js>(call: &Call<'js>, name: &str) -> Result<Value<'js>> {
    let data = this(call)?;
    let is_click = matches!(data.kind.borrow().as_str(), "auxclick" | "click" | "contextmenu");
    let is_exact = call.host()?.is(&POINTER_EVENT.interface) && !is_click;
    call.returns(if is_exact { data.number(name) } else { data.number(name).floor() })
}

fn derived<'js>(call: &Call<'js>, name: &str, fallback: &str) -> Result<Value<'js>> {
    coordinate(call, if this(call)?.get(name).is_some() { name } else { fallback })
}

fn end_of_move<'js>(call: &Call<'js>, wants_start: bool) -> Result<Value<'js>> {
    let is_leaving = matches!(this(call)?.kind.borrow().as_str(), "mouseleave" | "mouseout");
    if is_leaving == wants_start { target(call) } else { field(call, "relatedTarget", Type::Target) }
}

fn wheel_delta(call: &Call<'_>, axis: char) -> Result<i32> {
    let data = this(call)?;
    let given = data.number(&format!("wheelDelta{axis}")) as i32;
    Ok(if given == 0 { data.number(&format!("delta{axis}")) as i32 } else { given })
}
