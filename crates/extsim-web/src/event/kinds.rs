//! The classes of event that come from no input device.

use super::base::this;
use super::legacy::initialize;
use super::{Class, EVENT, Type, event_class, field};
use extsim_realm::{Interface, Member};

event_class!(ANIMATION_EVENT = "AnimationEvent" { animationName: Text, elapsedTime: Double(0.0), pseudoElement: Text });

pub static BEFORE_UNLOAD_EVENT: Class = Class {
    interface: Interface::new("BeforeUnloadEvent").parent(&EVENT).members(&[Member::accessor(
        "returnValue",
        |call| field(call, "returnValue", Type::Text),
        |call| {
            this(call)?.set(call.ctx(), "returnValue", call.string(0)?.into());
            call.undefined()
        },
    )]),
    dictionary: "EventInit",
    parents: &[],
    fields: &[],
    required: &[],
};

event_class!(CLIPBOARD_EVENT = "ClipboardEvent" { clipboardData: Instance("DataTransfer") });

event_class!(CLOSE_EVENT = "CloseEvent" { code: Unsigned, reason: Text, wasClean: Flag });

event_class!(COMMAND_EVENT = "CommandEvent" { command: Text, source: Instance("Element") });

event_class!(CUSTOM_EVENT = "CustomEvent" { detail: Any } members {
    Member::method("initCustomEvent", 1, |call| initialize(call, &[("detail", Any)])),
});

event_class!(ERROR_EVENT = "ErrorEvent" {
    colno: Unsigned, error: Thrown, filename: Text, lineno: Unsigned, message: Text,
});

event_class!(FORM_DATA_EVENT = "FormDataEvent" { formData: Instance("FormData") } requires "formData");

event_class!(HASH_CHANGE_EVENT = "HashChangeEvent" { newURL: Text, oldURL: Text });

event_class!(MEDIA_QUERY_LIST_EVENT = "MediaQueryListEvent" { matches: Flag, media: Text });

event_class!(MESSAGE_EVENT = "MessageEvent" {
    data: Any, lastEventId: Text, origin: Text, ports: List, source: Target, userActivation: Any,
} members {
    Member::method("initMessageEvent", 1, |call| {
        initialize(call, &[("data", Any), ("origin", Text), ("lastEventId", Text), ("source", Target), ("ports", List)])
    }),
});

event_class!(PAGE_TRANSITION_EVENT = "PageTransitionEvent" { persisted: Flag });

event_class!(POP_STATE_EVENT = "PopStateEvent" { hasUAVisualTransition: Flag, state: Any });

event_class!(PROGRESS_EVENT = "ProgressEvent" { lengthComputable: Flag, loaded: Double(0.0), total: Double(0.0) });

event_class!(PROMISE_REJECTION_EVENT = "PromiseRejectionEvent" { promise: Any, reason: Thrown } requires "promise");

event_class!(STORAGE_EVENT = "StorageEvent" {
    key: OptionalText, newValue: OptionalText, oldValue: OptionalText, storageArea: Instance("Storage"), url: Text,
} members {
    Member::method("initStorageEvent", 1, |call| {
        let texts = ["key", "oldValue", "newValue"].map(|name| (name, OptionalText));
        initialize(call, &[&texts[..], &[("url", Text), ("storageArea", Instance("Storage"))]].concat())
    }),
});

event_class!(SUBMIT_EVENT = "SubmitEvent" { submitter: Instance("HTMLElement") });

event_class!(TOGGLE_EVENT = "ToggleEvent" { newState: Text, oldState: Text, source: Instance("Element") });

event_class!(TRANSITION_EVENT = "TransitionEvent" { elapsedTime: Double(0.0), propertyName: Text, pseudoElement: Text });
