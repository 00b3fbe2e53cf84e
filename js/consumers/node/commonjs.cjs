const { test } = require("node:test");
const scenarios = require("../scenarios.cjs");

scenarios(test, { ...require("extsim/harness"), ...require("extsim/harness/node") }, require("@addon-core/browser"));
require("../launch.cjs")(test, require);
require("../plugins.cjs")(test, require);
