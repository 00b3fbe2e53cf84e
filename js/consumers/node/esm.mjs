import { test } from "node:test";
import * as wrappers from "@addon-core/browser";
import * as harness from "extsim/harness";
import * as executors from "extsim/harness/node";
import launches from "../launch.cjs";
import plugins from "../plugins.cjs";
import scenarios from "../scenarios.cjs";

scenarios(test, { ...harness, ...executors }, wrappers);
launches(test, (name) => import(name));
plugins(test, (name) => import(name));
