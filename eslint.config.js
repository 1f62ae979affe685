import js from "@eslint/js";
import globals from "globals";

import { SAFARI, missingGlobals, missingProperties } from "./tests/baseline/missing.js";

const message = `Safari ${SAFARI} lacks it.`;

const MISSING_SYNTAX = [
  "StaticBlock",
  "Literal[regex.pattern=/\\(\\?<[=!]/]",
  ":matches(NewExpression, CallExpression)[callee.name='RegExp'] > Literal[value=/\\(\\?<[=!]/]",
  "Property[key.name=/^(inert|popover)$/]",
];

const distinct = (items) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

export default [
  { ignores: [".venv/", "server/web/static/vendor/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  {
    files: ["server/web/static/**/*.js"],
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      "no-restricted-globals": ["error", ...missingGlobals.map((name) => ({ name, message }))],
      "no-restricted-syntax": ["error", ...MISSING_SYNTAX.map((selector) => ({ selector, message }))],
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: "Players' text must stay text." },
        ...distinct(missingProperties).map((member) => ({ ...member, message })),
      ],
    },
  },
  {
    files: ["server/web/static/old-browser.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script" },
  },
];
