// Takes a lock and never gives it back.
navigator.locks.request("orphan", () => new Promise(() => new BroadcastChannel("holder").postMessage("held")));
