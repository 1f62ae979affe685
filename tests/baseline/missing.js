// What the oldest Safari that Tablesight supports lacks, by MDN's compatibility data.

import { createRequire } from "node:module";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

export const SAFARI = 15.4;

// Elsewhere a member's name is refused only if it has two words, as one such as `side` is also ours.
const EVERYDAY_TYPES = ["Array", "Document", "Element", "HTMLElement", "Set", "String"];
const SINGLETONS = ["Crypto", "Document", "Navigator", "Performance", "Screen", "Window"];

const isSupported = ({ __compat }) =>
  [__compat.support.safari_ios].flat().some((support) => {
    const { version_added, version_removed, prefix, alternative_name, flags } = support;
    const since = parseFloat(String(version_added).replace("≤", ""));
    return since <= SAFARI && !(parseFloat(version_removed) <= SAFARI) && !prefix && !alternative_name && !flags;
  });

const features = (group) => Object.entries(group).filter(([, feature]) => feature.__compat);

const missingFrom = (group) => features(group).flatMap(([name, feature]) => (isSupported(feature) ? [] : [name]));

const types = { ...api, ...javascript.builtins };

const members = features(types)
  .filter(([, type]) => isSupported(type))
  .flatMap(([owner, type]) =>
    features(type).map(([name, member]) => ({
      owner,
      name: name.replace(/_static$/, ""),
      isMissing: !isSupported(member),
    })),
  );

const missingMembers = members.filter(({ isMissing }) => isMissing);
const supportedNames = new Set(members.filter(({ isMissing }) => !isMissing).map(({ name }) => name));

export const missingGlobals = [...new Set([...missingFrom(types), ...missingFrom(api.Window)])];

export const missingProperties = [
  ...missingMembers.map(({ owner, name }) => ({
    object: SINGLETONS.includes(owner) ? owner.toLowerCase() : owner,
    property: name,
  })),
  // A linter does not know an object's type, so these are names that no type has.
  ...missingMembers
    .filter(({ owner, name }) => !supportedNames.has(name) && (/[A-Z]/.test(name) || EVERYDAY_TYPES.includes(owner)))
    .map(({ name }) => ({ property: name })),
];

export const missingStyles = {
  properties: missingFrom(css.properties),
  functions: [css.types, css.types.color, css.types.image].flatMap(missingFrom),
  selectors: missingFrom(css.selectors),
  atRules: missingFrom(css["at-rules"]),
};
