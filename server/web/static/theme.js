// Applies the chosen theme. It is not a module, so that it runs before anything is painted.

{
  const isLight = matchMedia("(prefers-color-scheme: light)");
  const apply = () => {
    const wanted = localStorage.getItem("tablesight-theme") ?? "dark";
    const system = isLight.matches ? "light" : "dark";
    document.documentElement.dataset.theme = ["dark", "light"].includes(wanted) ? wanted : system;
    const panel = getComputedStyle(document.documentElement).getPropertyValue("--panel");
    if (panel) document.querySelector('meta[name="theme-color"]').setAttribute("content", panel.trim());
  };
  isLight.addEventListener("change", apply);
  addEventListener("display-change", apply);
  addEventListener("load", apply);
  apply();
}
