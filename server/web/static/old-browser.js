// Replaces the page with a notice in a browser that is too old for it. This is ES5, so that such a browser can run it.

document.addEventListener("DOMContentLoaded", function () {
  var hasScripts = "HTMLDialogElement" in window && "structuredClone" in window;
  if (hasScripts && CSS.supports("selector(:has(a))") && CSS.supports("height", "1dvh")) return;

  var body = document.createElement("body");
  body.style.cssText = "max-width: 30em; margin: 15% auto; padding: 1em; font: 20px/1.4 sans-serif";
  body.appendChild(document.createElement("h1")).textContent = "This browser is too old for Tablesight";
  body.appendChild(document.createElement("p")).textContent =
    "It needs Safari 15.4, Chrome 108, Firefox 121 or later. " +
    "On an iPad or iPhone, update under Settings, General, Software Update.";
  for (var index = 0; index < document.styleSheets.length; index++) document.styleSheets[index].disabled = true;
  document.documentElement.replaceChild(body, document.body);
});
