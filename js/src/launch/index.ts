// Whole-extension tests: `import { launch } from "extsim"`. The rules are in the `driver` module of the extsim crate.

export { Browser, launch } from "./browser";
export { FrameLocator, Locator } from "./locator";
export { Page } from "./page";
export { shake, ShakeError } from "./shake";
export type { Replay, Scenario, ShakeKind, ShakeOptions } from "./shake";
export type { Fault, Faults, Gate, HoldOptions, StubHandler } from "./intercepts";
export type {
  AbortCode,
  ContinueOptions,
  DelayOptions,
  FulfillOptions,
  Route,
  RoutedRequest,
  RouteHandler,
  UrlMatcher,
} from "./route";
export type { Clock } from "./clock";
export type { Keyboard } from "./page";
export type { ServiceWorker } from "./worker";
export type * from "./state-types";
export type * from "./types";
