// Measures the page, or the dialog on top of it, and returns what is wrong with its layout. layout.py runs it.

() => {
  const TOUCH = 44;
  const LONGEST_WORD = 24;
  const CONTROLS = 'button, a[href], select, textarea, input, summary, [role="button"], [role="tab"]';
  const WORDS = /[\p{L}\p{N}]+(?:[.,'’][\p{L}\p{N}]+)*/gu;

  const scope = [...document.querySelectorAll("dialog:modal")].pop() ?? document.body;
  const faults = new Set();

  const ancestors = (element) =>
    element === scope ? [] : [element.parentElement, ...ancestors(element.parentElement)];
  const scrolls = (overflow) => ["auto", "scroll"].includes(overflow);

  // Something a pixel wide is there for screen readers.
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width !== 1;

  function nameOf(element) {
    const words = (element.getAttribute("aria-label") ?? element.textContent).trim().replace(/\s+/g, " ").slice(0, 40);
    const kind = element.id ? `#${element.id}` : [element.localName, ...element.classList].join(".");
    return `${kind} "${words}"`;
  }

  // A table may scroll sideways, in a box of its own.
  const mayScrollSideways = (element) => element.matches("table, :has(> table:only-child)");

  const isInRunningText = (link) =>
    getComputedStyle(link).display === "inline" && link.parentElement.textContent.trim() !== link.textContent.trim();

  function checkSize(target) {
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < TOUCH - 0.5)
      faults.add(`${nameOf(target)} is too small: ${Math.round(width)}x${Math.round(height)}`);
  }

  // Returns the place that is `across` and `down` the control, as shares, and a little in from its edge.
  function placeOn(control, [across, down]) {
    const { left, top, width, height } = control.getBoundingClientRect();
    return [left + 2 + across * (width - 4), top + 2 + down * (height - 4)];
  }

  // Scrolls the spot to `level`, a share of the way down each box that holds it.
  function scrollToward(control, spot, level) {
    for (const box of ancestors(control)) {
      const [{ overflowY }, { left, top, width, height }] = [getComputedStyle(box), box.getBoundingClientRect()];
      const [x, y] = placeOn(control, spot);
      if (scrolls(overflowY)) box.scrollTop += y - top - height * level;
      if (mayScrollSideways(box)) box.scrollLeft += x - left - width / 2;
    }
  }

  function isCutOff(control, [x, y]) {
    const isOutside = ({ left, top, right, bottom }) => x < left || x > right || y < top || y > bottom;
    const clips = ancestors(control).filter((box) => getComputedStyle(box).overflow !== "visible");
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    return [screen, ...clips.map((box) => box.getBoundingClientRect())].some(isOutside);
  }

  // A finger must reach the control's middle and each of its edges, after scrolling as a player could.
  function checkReach(control) {
    const edges =
      control instanceof SVGElement
        ? []
        : [
            [0, 0.5],
            [1, 0.5],
            [0.5, 0],
            [0.5, 1],
          ];
    for (const spot of [[0.5, 0.5], ...edges]) {
      const touched = () => document.elementsFromPoint(...placeOn(control, spot)).find(({ id }) => id !== "tap-cover");
      const isReachedAt = (level) => {
        scrollToward(control, spot, level);
        return control.contains(touched());
      };
      if (control.contains(touched()) || [0.1, 0.9, 0.5].some(isReachedAt)) continue;
      const fault = isCutOff(control, placeOn(control, spot)) ? "clipped" : `overlapped by ${nameOf(touched())}`;
      return faults.add(`${nameOf(control)} is ${fault}`);
    }
  }

  function checkWidth(element) {
    if (
      element.scrollWidth <= element.clientWidth + 1 ||
      element.matches("input, select") ||
      mayScrollSideways(element)
    )
      return;
    const { overflowX, textOverflow } = getComputedStyle(element);
    if (scrolls(overflowX) || element === document.body) faults.add(`${nameOf(element)} scrolls sideways`);
    else if (element.matches(CONTROLS) && textOverflow !== "ellipsis")
      faults.add(`${nameOf(element)} is narrower than its words`);
  }

  function checkWords(text) {
    const range = new Range();
    const isOnSeveralLines = (start, end) => {
      range.setStart(text, start);
      range.setEnd(text, end);
      return new Set([...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top)).size > 1;
    };
    if (!isOnSeveralLines(0, text.length)) return;
    for (const { 0: word, index } of text.data.matchAll(WORDS))
      if (word.length <= LONGEST_WORD && isOnSeveralLines(index, index + word.length))
        faults.add(`"${word}" is broken across lines in ${nameOf(text.parentElement)}`);
  }

  // A new prompt's button ignores taps for a moment, which is no fault of layout.
  const tappable = new CSSStyleSheet();
  tappable.replaceSync("button { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(tappable);
  const folds = [...scope.querySelectorAll("details:not([open])")];
  for (const fold of folds) fold.open = true;
  // What is on the table is reached by panning and pinching.
  const elements = [scope, ...scope.querySelectorAll(":not(#board *, option, .icon *)")].filter(isShown);
  const places = elements.map((element) => [element, element.scrollLeft, element.scrollTop]);

  for (const element of elements.filter((each) => each instanceof HTMLElement)) {
    checkWidth(element);
    for (const node of element.childNodes) if (node instanceof Text) checkWords(node);
  }
  for (const control of elements.filter((each) => each.matches(CONTROLS) && !(each.href && isInRunningText(each)))) {
    const target =
      (control.matches('[type="checkbox"], [type="radio"], [type="file"]') && control.labels[0]) || control;
    checkSize(target);
    checkReach(target);
  }

  document.adoptedStyleSheets.pop();
  for (const fold of folds) fold.open = false;
  for (const [element, left, top] of places)
    if (element.scrollLeft !== left || element.scrollTop !== top) element.scrollTo(left, top);
  return [...faults];
};
