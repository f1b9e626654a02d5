// Joins a map in its frame to the dashboard around it, through `parent.geovr` (see bridge.js).
window.liveMap = function (map, name, addresses) {
  // The frame adds its style sheets after its scripts, and the map's size depends on them.
  const styled = getComputedStyle(document.body).overflow === "hidden" &&
    getComputedStyle(map.getPane("mapPane")).position === "absolute";
  if (!styled || !parent.geovr) return setTimeout(liveMap, 10, map, name, addresses);

  const app = parent.document.querySelector(".stApp");
  const streets = L.tileLayer(addresses.streets, {
    className: "streets",
    zIndex: 2,
    maxZoom: 19,
    referrerPolicy: "origin",
    attribution: '© <a href="https://www.openstreetmap.org/copyright" target="_blank">OpenStreetMap</a>',
  });
  const apology = "Street tiles cannot be reached, so the map shows coasts only";
  const credits = map.attributionControl.setPrefix(false);
  streets.on("tileerror", () => credits.setPrefix(apology));
  streets.on("tileload remove", () => credits.setPrefix(false));

  function watch(element, changes, react) {
    const watcher = new MutationObserver(react);
    watcher.observe(element, changes);
    addEventListener("pagehide", () => watcher.disconnect());
    react();
  }

  function followTheme() {
    const scheme = parent.getComputedStyle(app).colorScheme;
    document.documentElement.style.colorScheme = scheme;
    document.documentElement.className = scheme;
  }
  watch(app, { attributeFilter: ["class"] }, followTheme);
  addEventListener("keydown", (event) => parent.geovr.pressed(event));
  document.body.classList.toggle("presenting", parent.geovr.page === "present");

  map.invalidateSize();
  window.leafletMap = map;
  const camera = parent.geovr.cameras.get(name)?.split(",").map(Number);
  const restored = camera?.length === 3 && camera.every(Number.isFinite);
  if (restored) map.setView(camera.slice(0, 2), camera[2], { animate: false });
  map.on("moveend", () => {
    const { lat, lng } = map.getCenter().wrap();
    parent.geovr.moved(name, `${lat.toFixed(5)},${lng.toFixed(5)},${+map.getZoom().toFixed(2)}`);
  });

  const show = sceneMap(map, {
    send: (change) => parent.geovr.send({ set: change }),
    pictureAddress: (id) => addresses.pictures + id,
    still: restored,
  });
  // The scene comes as an element beside the frame, and so is drawn together with the grids.
  const holder = frameElement.closest(`.st-key-map-${name}`);
  watch(holder, { childList: true, subtree: true }, () => {
    const text = holder.querySelector("[data-scene]")?.dataset.scene;
    if (!text || text === window.shownScene) return;
    const scene = JSON.parse((window.shownScene = text));
    if (scene.streets) streets.addTo(map);
    else streets.remove();
    show(scene);
  });
};
