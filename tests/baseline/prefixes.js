// A stylelint rule: each of the given properties must stand beside its -webkit- form.

import stylelint from "stylelint";

const ruleName = "tablesight/webkit-prefix";

export default stylelint.createPlugin(ruleName, (properties) => (root, result) => {
  root.walkDecls((node) => {
    const prefixed = `-webkit-${node.prop}`;
    if (properties.includes(node.prop) && !node.parent.some(({ prop }) => prop === prefixed))
      stylelint.utils.report({ ruleName, result, node, message: `Safari needs ${prefixed} too.` });
  });
});
