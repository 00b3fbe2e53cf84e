//! `chrome.system`: one fixed machine.

use super::{Call, Handler, Namespace, Reply};
use crate::Browser;
use crate::strip::Bounds;
use serde_json::json;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("system.cpu.getInfo", Handler::Async(cpu)),
        ("system.display.getDisplayLayout", Handler::Async(only_on_chrome_os)),
        ("system.display.getInfo", Handler::Async(displays)),
        ("system.display.setDisplayLayout", Handler::Async(only_on_chrome_os)),
        ("system.display.setDisplayProperties", Handler::Async(only_on_chrome_os)),
        ("system.display.setMirrorMode", Handler::Async(only_on_chrome_os)),
        ("system.display.showNativeTouchCalibration", Handler::Async(only_on_chrome_os)),
        ("system.memory.getInfo", Handler::Async(memory)),
        ("system.storage.ejectDevice", Handler::Async(eject)),
        ("system.storage.getAvailableCapacity", Handler::Async(free_space)),
        ("system.storage.getInfo", Handler::Async(disks)),
    ],
    events: &[],
    observe: None,
};

/// Also `navigator.hardwareConcurrency`.
pub const PROCESSORS: usize = 4;
/// Also `navigator.deviceMemory`.
pub const MEMORY_GIB: u64 = 8;
const GIB: u64 = 1 << 30;
const DISK_ID: &str = "00000000-0000-4000-8000-000000000001";

/// The machine started an hour before the browser, and its processors are always a tenth busy.
fn cpu(browser: &mut Browser, _: &Call) -> Reply {
    let total = (3_600_000.0 + browser.now.as_millis_f64()).floor();
    let (user, kernel) = ((total * 0.08).floor(), (total * 0.02).floor());
    let processor =
        json!({ "usage": { "idle": total - user - kernel, "kernel": kernel, "total": total, "user": user } });
    let info = json!({
        "archName": "x86_64",
        "features": ["mmx", "sse", "sse2", "sse3", "ssse3", "sse4_1", "sse4_2", "avx"],
        "modelName": "extsim processor",
        "numOfProcessors": PROCESSORS,
        "processors": vec![processor; PROCESSORS],
        "temperatures": [],
    });
    Ok(info.into())
}

fn memory(_: &mut Browser, _: &Call) -> Reply {
    Ok(json!({ "availableCapacity": 4 * GIB, "capacity": MEMORY_GIB * GIB }).into())
}

fn disks(_: &mut Browser, _: &Call) -> Reply {
    Ok(json!([{ "capacity": 256 * GIB, "id": DISK_ID, "name": "extsim disk", "type": "fixed" }]).into())
}

fn free_space(_: &mut Browser, call: &Call) -> Reply {
    if call.arg(0) != DISK_ID {
        return Err("Error occurred when querying available capacity.".into());
    }
    Ok(json!({ "availableCapacity": 128 * GIB, "id": DISK_ID }).into())
}

fn eject(_: &mut Browser, call: &Call) -> Reply {
    Ok(json!(if call.arg(0) == DISK_ID { "failure" } else { "no_such_device" }).into())
}

fn displays(_: &mut Browser, _: &Call) -> Reply {
    let Bounds { left, top, width, height } = Bounds::SCREEN;
    let bounds = json!({ "height": height, "left": left, "top": top, "width": width });
    let display = json!({
        "activeState": "active",
        "availableDisplayZoomFactors": [],
        "bounds": bounds,
        "displayZoomFactor": 0,
        "dpiX": 0,
        "dpiY": 0,
        "hasAccelerometerSupport": false,
        "hasTouchSupport": false,
        "id": "1",
        "isEnabled": true,
        "isInternal": false,
        "isPrimary": true,
        "isUnified": false,
        "mirroringDestinationIds": [],
        "mirroringSourceId": "",
        "modes": [],
        "name": "extsim display",
        "overscan": { "bottom": 0, "left": 0, "right": 0, "top": 0 },
        "rotation": 0,
        "workArea": bounds,
    });
    Ok(json!([display]).into())
}

fn only_on_chrome_os(_: &mut Browser, _: &Call) -> Reply {
    Err("Function available only on ChromeOS.".into())
}
