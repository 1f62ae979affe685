import { SAFARI, missingStyles } from "./tests/baseline/missing.js";
import webkitPrefix from "./tests/baseline/prefixes.js";

const message = (name) => `Safari ${SAFARI} lacks ${name}.`;

const PREFIXED = ["user-select", "text-size-adjust", "backdrop-filter", "hyphens"];
// Where these are ignored, nothing is lost.
const HARMLESS_PROPERTIES = [
  "overscroll-behavior",
  "overscroll-behavior-x",
  "overscroll-behavior-y",
  "resize",
  "scrollbar-color",
  "scrollbar-width",
  "text-wrap",
];
const HARMLESS_FEATURES = [
  "css-overscroll-behavior",
  "css-scrollbar",
  "css-text-wrap-balance",
  "css-resize",
  "css3-cursors",
  "css3-cursors-grab",
  "css3-cursors-newer",
];

// Safari draws no CSS filter on an element inside an SVG, and a style sheet does not show which those are.
const properties = [...missingStyles.properties, "filter"].filter(
  (name) => ![...PREFIXED, ...HARMLESS_PROPERTIES].includes(name),
);

export default {
  plugins: ["stylelint-no-unsupported-browser-features", webkitPrefix],
  rules: {
    "plugin/no-unsupported-browser-features": [
      true,
      { browsers: [`ios_saf ${SAFARI}`], ignorePartialSupport: true, ignore: HARMLESS_FEATURES },
    ],
    "tablesight/webkit-prefix": [PREFIXED],
    "property-disallowed-list": [properties, { message }],
    "function-disallowed-list": [missingStyles.functions, { message }],
    "selector-pseudo-class-disallowed-list": [missingStyles.selectors, { message }],
    "selector-pseudo-element-disallowed-list": [missingStyles.selectors, { message }],
    "at-rule-disallowed-list": [missingStyles.atRules, { message }],
    "selector-attribute-name-disallowed-list": [["inert", "popover"], { message }],
    "unit-disallowed-list": [["lh", "rlh"], { message }],
    "declaration-property-value-disallowed-list": { "/^overflow/": ["clip"] },
  },
};
