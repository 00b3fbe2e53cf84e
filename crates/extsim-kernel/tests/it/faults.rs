use extsim_kernel::{Fault, Faults};

#[test]
fn each_operation_takes_its_own_faults_once_and_oldest_first() {
    let mut faults = Faults::default();
    faults.enqueue("file.read", Fault::Deny);
    faults.enqueue("storage.local.set", Fault::Exhaust);
    faults.enqueue("file.read", Fault::Corrupt(7));
    assert_eq!(faults.take("file"), None);
    assert_eq!(faults.take("file.read"), Some(Fault::Deny));
    assert_eq!(faults.take("file.read"), Some(Fault::Corrupt(7)));
    assert_eq!(faults.take("file.read"), None);
    assert_eq!(faults.queued(), 1);
}
