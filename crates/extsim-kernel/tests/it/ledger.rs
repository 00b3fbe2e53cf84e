use extsim_kernel::{Ledger, Resource, ResourceKind};

#[test]
fn what_stays_open_is_listed_oldest_first_with_its_opener() {
    let mut ledger = Ledger::default();
    let timer = Resource::new(ResourceKind::Timer).detail("500 ms").owner("plugin clerk");
    ledger.open(timer.site(Some("clerk.mjs:3:1".into())));
    let process = ledger.open(Resource::new(ResourceKind::Process));
    assert!(ledger.close(process).is_some());
    ledger.open(Resource::new(ResourceKind::FileHandle));
    assert!(ledger.close(process).is_none());

    let lines: Vec<_> = ledger.iter().map(|(_, resource)| resource.to_string()).collect();
    assert_eq!(lines, ["timer (500 ms), opened by plugin clerk at clerk.mjs:3:1", "file-handle"]);
    assert_eq!((ledger.count(ResourceKind::Timer), ledger.count(ResourceKind::Process)), (1, 0));
}
