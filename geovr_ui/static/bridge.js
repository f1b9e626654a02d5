// The one way in which the page's own HTML and its maps talk to Python: by changing the address.
// An element does it with data-set='{"name": value}', and may name a data-page and a data-key.
function start() {
  const geovr = {
    // Where each map looks. It lives after the address's #, so that panning needs no rerun.
    cameras: new URLSearchParams(location.hash.slice(1)),
    page: null,
    clicks: [],
    keepCameras() {
      const hash = decodeURIComponent(geovr.cameras.toString());
      history.replaceState(history.state, "", location.pathname + location.search + (hash && `#${hash}`));
    },
    moved(name, camera) {
      geovr.cameras.set(name, camera);
      geovr.keepCameras();
    },
    pressed(event) {
      if (event.target.closest?.("input, textarea") || event.altKey || event.ctrlKey || event.metaKey) return;
      const target = document.querySelector(`[data-key~="${CSS.escape(event.code)}"]`);
      if (target) event.preventDefault();
      target?.click();
    },
  };
  // Dialogs and menus lie outside the app's element, which alone knows the theme.
  const app = document.querySelector(".stApp");
  const followTheme = () => (document.documentElement.style.colorScheme = getComputedStyle(app).colorScheme);
  new MutationObserver(followTheme).observe(app, { attributeFilter: ["class"] });
  followTheme();
  document.addEventListener("keydown", geovr.pressed);
  // A data-step moves along the data-stops. Quick presses count on from the last, ahead of the page.
  let last = { stop: 0, time: -Infinity };
  function step(by) {
    const stops = [...document.querySelectorAll("[data-stop]")];
    const shown = stops.findIndex((stop) => stop.hasAttribute("aria-current"));
    const stop = ((performance.now() - last.time < 1500 ? last.stop : shown) + by + stops.length) % stops.length;
    stops[stop].click();
    last = { stop, time: performance.now() };
  }
  document.addEventListener("click", (event) => {
    const target = event.target.closest("[data-set], [data-step], a[href]");
    if (target?.dataset.step) return step(Number(target.dataset.step));
    last.time = -Infinity;
    // A button that removes itself must not pass a double click on to the one that takes its place.
    if (event.detail > 1 && target?.hasAttribute("data-once")) return;
    if (!target?.dataset.set || (target.href && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    geovr.send({ set: JSON.parse(target.dataset.set), page: target.dataset.page });
  });
  // The page takes clicks once its requests can tell what it has seen (see tab.py).
  (function goLive() {
    if (document.querySelector(".st-key-revision input")) document.documentElement.classList.add("gv-live");
    else setTimeout(goLive, 10);
  })();
  return geovr;
}

export default function ({ data, setStateValue }) {
  const geovr = (window.geovr ??= start());
  if (geovr.page !== null && geovr.page !== data.page) geovr.cameras = new URLSearchParams();
  geovr.page = data.page;
  // As state, which every request carries. A trigger is lost if the next request overtakes it.
  geovr.send = (click) => {
    const waiting = geovr.clicks.filter(({ number }) => number > data.applied);
    const number = (waiting.at(-1)?.number ?? data.applied) + 1;
    geovr.clicks = [...waiting, { ...click, number, cameras: geovr.cameras.toString() }];
    setStateValue("clicks", geovr.clicks);
  };
  geovr.keepCameras();
}
