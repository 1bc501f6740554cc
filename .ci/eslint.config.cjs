// The rules for the web page's scripts and the client library.
// .ci/run sets NODE_PATH to where it has installed these modules.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/test/*.js"], languageOptions: { globals: globals.node } },
  { rules: { "max-len": ["error", { code: 120, tabWidth: 4 }] } },
];
