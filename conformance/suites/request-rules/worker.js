importScripts("probe.js", "tools.js", "validation.js", "matching.js", "traffic.js", "feedback.js");
runProbes();
