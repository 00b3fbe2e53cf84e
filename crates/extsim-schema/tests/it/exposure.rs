use extsim_schema::ContextKind::{ContentScript, ExtensionPage, Offscreen, ServiceWorker, WebPage};
use extsim_schema::{Exposure, Kind, find, is_grantable_permission, is_known_permission};

#[test]
fn a_namespace_needs_its_permission_or_manifest_key() {
    let mut worker = Exposure::new(ServiceWorker, ["action"], ["storage"]);
    assert!(worker.reaches("tabs.query") && worker.reaches("storage.local.get") && worker.reaches("action.setTitle"));
    assert!(!worker.reaches("alarms.create") && !worker.reaches("omnibox") && !worker.reaches("runtime.connectNative"));
    worker.set_permissions(["alarms"]);
    assert!(worker.reaches("alarms.create") && !worker.reaches("storage.local.get"));
}

#[test]
fn each_kind_of_context_sees_its_own_part() {
    let seen = |context| {
        let exposure = Exposure::new(context, [""; 0], ["storage"]);
        ["runtime.sendMessage", "storage.local", "tabs", "extension.getViews"].map(|path| exposure.reaches(path))
    };
    assert_eq!(seen(ExtensionPage), [true, true, true, true]);
    assert_eq!(seen(ServiceWorker), [true, true, true, false]);
    assert_eq!(seen(ContentScript), [true, true, false, false]);
    assert_eq!(seen(Offscreen), [true, false, false, false]);
    assert_eq!(seen(WebPage), [false; 4]);
}

#[test]
fn constants_have_the_values_that_chromium_gives() {
    assert!(matches!(find("windows.WINDOW_ID_CURRENT").unwrap().kind(), Kind::Constant(value) if *value == -2));
    assert!(matches!(find("runtime.id").unwrap().kind(), Kind::Variable));
    assert!(find("tabs.executeScript").is_none());
}

#[test]
fn a_permission_can_be_known_without_being_granted() {
    assert!(is_known_permission("activeTab") && is_grantable_permission("activeTab"));
    assert!(is_known_permission("usb") && !is_grantable_permission("usb"));
    assert!(!is_known_permission("tab"));
}
