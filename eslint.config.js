import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "server/web/static/vendor/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Players' text must stay text." }],
    },
  },
];
