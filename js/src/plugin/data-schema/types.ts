import type { Display, JsonValue } from "../core/types.js";

/** At most 32768 bytes, 128 nodes and 8 levels below the root. It describes values of up to 65536 bytes. */
export interface DataSchema {
  readonly schemaVersion: 1;
  readonly schema: DataSchemaNode;
}

export type DataSchemaNode =
  | ObjectSchema
  | ArraySchema
  | StringSchema
  | NumberSchema
  | BooleanSchema
  | NullSchema
  | SecretReferenceSchema;

interface Annotations<T> {
  readonly display?: Display;
  /** Fills in missing input, never output. It must match the node. */
  readonly default?: T;
}

interface Scalar<T> extends Annotations<T> {
  /** 1 to 64 distinct values. */
  readonly enum?: readonly T[];
}

export interface ObjectSchema extends Annotations<{ readonly [key: string]: JsonValue }> {
  readonly type: "object";
  /** At most 64. */
  readonly properties: { readonly [key: string]: DataSchemaNode };
  readonly additionalProperties: false;
  readonly required?: readonly string[];
}

export interface ArraySchema extends Annotations<readonly JsonValue[]> {
  readonly type: "array";
  readonly items: DataSchemaNode;
  readonly minItems?: number;
  /** The default, 256, is also the most. */
  readonly maxItems?: number;
}

/** Lengths are in code points. */
export interface StringSchema extends Scalar<string> {
  readonly type: "string";
  readonly minLength?: number;
  /** The default, 16384, is also the most. */
  readonly maxLength?: number;
}

export interface NumberSchema extends Scalar<number> {
  readonly type: "number" | "integer";
  readonly minimum?: number;
  readonly maximum?: number;
}

export interface BooleanSchema extends Scalar<boolean> {
  readonly type: "boolean";
}

export interface NullSchema extends Scalar<null> {
  readonly type: "null";
}

/** Takes a reference from `SecretResolver.issue`. */
export interface SecretReferenceSchema {
  readonly type: "object";
  readonly format: "dds-secret-reference";
  readonly display?: Display;
}
