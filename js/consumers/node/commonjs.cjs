const { test } = require("node:test");
const scenarios = require("../scenarios.cjs");

scenarios(test, { ...require("extsim/harness"), ...require("extsim/harness/node") }, require("@addon-core/browser"));
require("../plugins.cjs")(test, require);
