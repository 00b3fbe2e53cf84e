import type { CallContext, Disposable, MaybePromise, RequestOptions, Runtime } from "../core/types.js";

/** Stands for a secret in a command's input. It is JSON, and says nothing about the secret. */
export type SecretReference = { readonly kind: "dds-secret-reference"; readonly id: string };

/** Who is asking for a secret. */
export interface SecretScope {
  readonly pluginId: string;
  readonly workspaceId: string;
  readonly commandId: string;
  /** One for each run of a command. */
  readonly executionId: string;
}

export interface SecretRequest {
  readonly secretId: string;
  readonly reference: SecretReference;
  readonly scope: SecretScope;
  readonly expiresAt: number;
}

export interface SecretAuthorization extends SecretScope {
  readonly reference: SecretReference;
  readonly expiresAt: number;
}

/** `bytes` is a copy, which is zeroed when the callback settles and at once on abort. It must return `undefined`. */
export type SecretCallback = (bytes: Uint8Array, context: CallContext) => MaybePromise<void>;

export interface SecretResolverOptions {
  /** Returns 1 to 16384 bytes. They stay yours: the resolver neither keeps nor changes them. */
  readonly resolve: (request: SecretRequest, context: CallContext) => MaybePromise<Uint8Array>;
  /** Asked before and after `resolve`, and after the callback. Anything but `true` gives `permission_denied`. */
  readonly authorize: (authorization: SecretAuthorization) => boolean;
  /** Replaces only the clock. It cannot go with `runtime`. */
  readonly now?: (() => number) | undefined;
  readonly runtime?: Runtime | undefined;
}

export interface SecretIssueOptions {
  readonly secretId: string;
  readonly pluginId: string;
  readonly workspaceId: string;
  /** The 1 to 32 commands that may use it. */
  readonly commandIds: readonly string[];
  /** At most 3600000. The default is 60000. */
  readonly ttlMs?: number | undefined;
}

/** What a host leases secrets from. A `SecretResolver` fits. */
export interface SecretPort {
  withSecret(
    reference: SecretReference,
    scope: SecretScope,
    callback: SecretCallback,
    options?: RequestOptions,
  ): Promise<void>;
}

export interface SecretResolverInspection {
  /** Those that have not expired or been revoked. */
  readonly references: number;
  /** Leases, including aborted ones whose code has not settled. */
  readonly pending: number;
}

export interface SecretResolver extends SecretPort, Disposable {
  issue(options: SecretIssueOptions): SecretReference;
  /** Aborts its running leases with `permission_denied`. Returns whether it was live. */
  revoke(reference: SecretReference): boolean;
  inspect(): SecretResolverInspection;
}

/** A handler's `secrets`. It takes the references in this run's input, until the handler settles. */
export interface CommandSecrets {
  withSecret(reference: SecretReference, callback: SecretCallback, options?: RequestOptions): Promise<void>;
}
