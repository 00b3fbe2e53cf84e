//! The rules are tested through the npm package, in `js/test/plugin/`.

mod generated;
