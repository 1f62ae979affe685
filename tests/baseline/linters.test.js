// The linters refuse what Safari 15.4 lacks, and accept what it has.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ESLint } from "eslint";
import stylelint from "stylelint";

const eslint = new ESLint();

const LANGUAGES = [
  {
    accepts: async (code) =>
      (await eslint.lintText(code, { filePath: "server/web/static/sample.js" }))[0].errorCount === 0,
    missing: [
      "AbortSignal.timeout(1);",
      "document.body.inert = true;",
      "document.body.checkVisibility();",
      "[].toSorted();",
      "Object.groupBy([], String);",
      "new OffscreenCanvas(1, 1);",
      "/(?<=a)b/.test('');",
      "new RegExp('(?<!a)b');",
      "/a/v.test('');",
      "export class A { static {} }",
    ],
    present: ["[].findLast(String).at(-1);", "structuredClone(Object.hasOwn({}, 'a'));", "/(?<name>a)/.test('');"],
  },
  {
    accepts: async (code) => !(await stylelint.lint({ code })).errored,
    missing: [
      "@media (width < 600px) { a { color: red; } }",
      "@container (min-width: 600px) { a { color: red; } }",
      "a { color: color-mix(in srgb, red, blue); }",
      "a { & b { color: red; } }",
      "a { user-select: none; }",
      "a { overflow: clip; }",
      "a:user-invalid { color: red; }",
      "circle { filter: blur(1px); }",
    ],
    present: ["a:has(b) { height: 100dvh; }", "a { -webkit-user-select: none; user-select: none; }"],
  },
];

for (const { accepts, missing, present } of LANGUAGES) {
  for (const code of missing) test(`refuses ${code}`, async () => assert.equal(await accepts(code), false));
  for (const code of present) test(`accepts ${code}`, async () => assert.equal(await accepts(code), true));
}
