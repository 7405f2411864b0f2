import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target"] },
  js.configs.recommended,
  { files: ["assets/boot.js", "assets/stash.js"], languageOptions: { globals: globals.browser } },
  { files: ["assets/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["assets/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  // These run in Node, and hand some of their functions to a page.
  {
    files: ["{scripts,tests}/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
