// Not a module, so that it runs before anything is painted.

{
  const isLight = matchMedia("(prefers-color-scheme: light)");
  const apply = () => {
    const wanted = localStorage.getItem("tablesight-theme") ?? "dark";
    document.documentElement.dataset.theme = ["dark", "light"].includes(wanted)
      ? wanted
      : isLight.matches
        ? "light"
        : "dark";
  };
  isLight.addEventListener("change", apply);
  addEventListener("display-change", apply);
  apply();
}
