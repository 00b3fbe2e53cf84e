/** `extsim_isolate::Isolate`. */
export interface NativeIsolate {
  /** Gives nothing once it is closed. */
  exchange(message: string, now: number, renew: boolean): string | null | undefined;
  close(): void;
}

export interface Place {
  url: string;
  line: number;
  column: number;
}

/** `extsim_kernel::Failure`. */
export interface Failure extends Partial<Place> {
  kind: string;
  message: string;
  stack?: string;
}

export interface Timer {
  id: number;
  delay: number;
  /** Null for a timer that the plugin cannot clear. */
  name: "setTimeout" | "setInterval" | null;
  location: Place | null;
}

/** Hears what a realm does besides answering. */
export interface Observer {
  /** An `extsim_kernel::Event`: console output, or an error that nothing caught. */
  log(event: any): void;
  /** An exception or a rejection is on its way to the host. */
  thrown?(failure: Failure): void;
  /** A limit ended the realm. If it struck in a timer or a listener, there may be no call to fail with it. */
  died?(failure: Failure, isUnheard: boolean): void;
  leaked?(timer: Timer): void;
  /** Calls back when the host has no microtasks left. */
  whenIdle?(callback: () => void): void;
}
