module.exports = {
  cacheDirectory: "<rootDir>/.cache/jest",
  roots: ["<rootDir>/jest"],
  testRegex: "\\.test\\.cjs$",
  watchman: false,
};
