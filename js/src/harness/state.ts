// The controls through which a test reads and replaces the model's state.

import type { Tab, Window } from "./chrome-types.js";
import type { Driver } from "./driver.js";
import type { Listeners } from "./listeners.js";
import { type Surface, membersOf } from "./surface.js";

export function addStateControls(surface: Surface, driver: Driver, listeners: Listeners): void {
  surface.extend("tabs", {
    get values(): Tab[] {
      return driver.ask("tabs.query", {});
    },
    set: (tabs: Tab[]) => void driver.run("setTabs", tabs),
  });
  surface.extend("windows", {
    get values(): Window[] {
      return driver.ask("windows.getAll", { populate: true });
    },
    set: (windows: Window[]) => void driver.run("setWindows", windows),
  });
  surface.extend("permissions", {
    grant: (permissions: object) => void driver.run("grant", permissions),
    revoke: (permissions: object) => void driver.run("revoke", permissions),
    set: (permissions: object) => void driver.run("setPermissions", permissions),
  });
  surface.extend("storage", { flushChanges: () => listeners.flushStorage() });
  for (const { path } of membersOf("storage").filter(({ kind }) => kind === "object")) {
    surface.extend(path, {
      get data(): object {
        return driver.ask(`${path}.get`);
      },
    });
  }
}
