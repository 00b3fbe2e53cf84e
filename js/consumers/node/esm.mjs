import { test } from "node:test";
import * as wrappers from "@addon-core/browser";
import * as harness from "extsim/harness";
import * as executors from "extsim/harness/node";
import plugins from "../plugins.cjs";
import scenarios from "../scenarios.cjs";

scenarios(test, { ...harness, ...executors }, wrappers);
plugins(test, (name) => import(name));
