// What other browsers, Manifest V2 and ChromeOS have, and Chromium's table lacks. All of it is stubs.

import type { BrowserMethodInvocationStyle } from "./method-types.js";

const SIDEBAR = "getPanel getTitle setIcon setPanel setTitle";
const BADGE =
  "getBadgeBackgroundColor getBadgeText getBadgeTextColor setBadgeBackgroundColor setBadgeText setBadgeTextColor";

/** The names under each object. One that starts with `on` and a capital is an event. */
const NAMES: Readonly<Record<string, string>> = {
  "": "audio browserAction documentScan sidebarAction userScripts",
  audio: "getDevices getMute setActiveDevices setMute setProperties onDeviceListChanged onLevelChanged onMuteChanged",
  browserAction:
    `${BADGE} disable enable getPopup getTitle getUserSettings isEnabled openPopup setIcon setPopup setTitle ` +
    "onClicked onUserSettingsChanged",
  documentScan:
    "cancelScan closeScanner getOptionGroups getScannerList openScanner readScanData scan setOptions startScan",
  idle: "getAutoLockDelay",
  opr: "sidebarAction",
  "opr.sidebarAction": `${SIDEBAR} ${BADGE} onBlur onFocus`,
  runtime: "getBrowserInfo",
  sidebarAction: `${SIDEBAR} close isOpen open toggle`,
  tabs: "executeScript insertCSS removeCSS",
  userScripts:
    "configureWorld execute getScripts getWorldConfigurations register resetWorldConfiguration unregister update",
};

export type ForeignMember = { name: string; isChromeOnly: false } & (
  { kind: "object" | "event" } | { kind: "function"; invocation: BrowserMethodInvocationStyle; isSimulated: false }
);

/** The members to add to the object with this dotted name. */
export function foreignMembers(parent: string): ForeignMember[] {
  const names = Object.hasOwn(NAMES, parent) ? NAMES[parent].split(" ") : [];
  return names.map((name) => {
    const common = { name, isChromeOnly: false } as const;
    if (parent === "" || parent === "opr") return { ...common, kind: "object" };
    if (/^on[A-Z]/.test(name)) return { ...common, kind: "event" };
    const isFirefoxOnly = parent === "sidebarAction" || name === "getBrowserInfo";
    return { ...common, kind: "function", invocation: isFirefoxOnly ? "promise" : "dual", isSimulated: false };
  });
}
