// Draws a scene (see scene.py) on a Leaflet map, in place, so that nothing flashes or jumps.
// `send` is told what the user clicked. `pictureAddress` turns a picture id into its address.
window.sceneMap = function (map, { send = () => {}, pictureAddress = null, still = false } = {}) {
  const GREY = "#8a93a3";
  const TILE = 512;
  const shapes = L.layerGroup().addTo(map);
  let markers = new Map();
  let scene = null;
  let flown = still ? undefined : null;

  const unpack = (text, Type) =>
    new Type(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
  const colourOf = (label) => scene.colours[label] ?? GREY;
  const dimmed = (label) => scene.selected !== null && label !== scene.selected;
  const turnsAway = (lon) => 360 * Math.round((map.getCenter().lng - lon) / 360);
  const nearby = (lat, lon) => L.latLng(lat, lon + turnsAway(lon));

  function element(tag, className, properties = {}) {
    return Object.assign(document.createElement(tag), { className }, properties);
  }

  function readDots(next) {
    const sameDots = scene && scene.lat === next.lat && scene.lon === next.lon;
    if (sameDots) return scene.dots;
    const lat = unpack(next.lat, Float32Array);
    const lon = unpack(next.lon, Float32Array);
    const x = new Float64Array(lat.length);
    const y = new Float64Array(lat.length);
    lat.forEach((_, i) => {
      const at = map.project([lat[i], lon[i]], 0);
      [x[i], y[i]] = [at.x / 256, at.y / 256];
    });
    return { lat, lon, x, y };
  }

  // Calls `visit` with each dot's pixel in a box whose corner is given in world pixels.
  function eachDot(corner, world, width, height, visit) {
    const { x, y } = scene.dots;
    const middle = (corner.x + width / 2) / world;
    for (let i = 0; i < x.length; i++) {
      const top = y[i] * world - corner.y;
      if (top < -6 || top > height + 6) continue;
      const left = (x[i] + Math.round(middle - x[i])) * world - corner.x;
      if (left >= -6 && left <= width + 6) visit(i, left, top);
    }
  }

  function eachVisibleDot(visit) {
    const corner = map.getPixelBounds().min;
    eachDot(corner, 256 * 2 ** map.getZoom(), map.getSize().x, map.getSize().y, visit);
  }

  function paintDots(canvas, coords) {
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, TILE, TILE);
    if (!scene) return;
    const radius = coords.z < 4 && scene.labels.length > 100 ? 2.4 : 3.6;
    const spots = new Map(); // One dot for each colour and pair of pixels is all that shows.
    eachDot(coords.multiplyBy(TILE), 256 * 2 ** coords.z, TILE, TILE, (i, left, top) => {
      const label = scene.labels[i];
      if (!spots.has(label)) spots.set(label, new Map());
      spots.get(label).set((left >> 1) * 1024 + (top >> 1), [left, top]);
    });
    for (const label of [...spots.keys()].sort((a, b) => a - b)) {
      pen.fillStyle = colourOf(label);
      pen.globalAlpha = dimmed(label) ? 0.22 : label < 0 ? 0.6 : 0.9;
      for (const [left, top] of spots.get(label).values()) {
        pen.beginPath();
        pen.arc(left, top, label < 0 ? radius - 0.5 : radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  const dots = L.gridLayer({ tileSize: TILE, zIndex: 5, className: "dots", maxZoom: 19 });
  const dotTiles = new Map();
  dots.createTile = (coords) => {
    const side = Math.round(TILE * devicePixelRatio);
    const canvas = element("canvas", "", { width: side, height: side });
    dotTiles.set(canvas, coords);
    paintDots(canvas, coords);
    return canvas;
  };
  dots.on("tileunload", (event) => dotTiles.delete(event.tile)).addTo(map);

  function drawOutline(ring, style) {
    const turn = turnsAway(ring[0][1]);
    const moved = ring.map(([lat, lon]) => [lat, lon + turn]);
    L.polygon(moved, { weight: 1.5, smoothFactor: 0, interactive: false, ...style }).addTo(shapes);
  }

  // Finds free squares on the screen, each as near as it can to where it belongs.
  function placer() {
    const taken = [];
    const size = map.getSize();
    const free = (x, y, side) =>
      x > side / 2 && y > side / 2 && x < size.x - side / 2 && y < size.y - side / 2 &&
      taken.every(([u, v, other]) => Math.max(Math.abs(u - x), Math.abs(v - y)) >= (side + other) / 2 + 3);
    taken.push([26, 42, 64]); // The zoom buttons.
    return (at, side, nearest, furthest) => {
      if (at.x < 0 || at.y < 0 || at.x > size.x || at.y > size.y) return null;
      for (let reach = nearest; reach <= furthest; reach += side / 3) {
        for (let step = 0; step < (reach ? 16 : 1); step++) {
          const angle = (Math.PI / 8) * Math.ceil(step / 2) * (step % 2 ? 1 : -1);
          const [x, y] = [at.x + reach * Math.sin(angle), at.y - reach * Math.cos(angle)];
          if (!free(x, y, side)) continue;
          taken.push([x, y, side]);
          return L.point(x, y);
        }
      }
      return null;
    };
  }

  // Markers that stay are moved, not made again: a new <img> would blink.
  function putMarker(next, key, at, side, build, onClick) {
    const where = map.containerPointToLatLng(at);
    const marker =
      markers.get(key)?.setLatLng(where) ??
      L.marker(where, { icon: L.divIcon({ html: build(), className: "", iconSize: [side, side] }) })
        .on("click", onClick)
        .addTo(map);
    next.set(key, marker);
    return marker.getElement().firstChild;
  }

  function putBadge(next, place, region, label) {
    const at = place(map.latLngToContainerPoint(nearby(region.lat, region.lon)), 20, 0, 40);
    // From afar a badge would hide the region's dots, and its thumbnail bears the number anyway.
    const pictured = scene.thumbnails.some((photo) => photo.label === label);
    if (!at || (pictured && map.getZoom() < 3)) return;
    const build = () => element("div", "map-badge", { textContent: region.number, title: region.name });
    const key = `region ${region.number} ${region.name}`;
    const badge = putMarker(next, key, at, 20, build, () => send({ region: region.name }));
    badge.style.setProperty("--colour", colourOf(label));
    badge.classList.toggle("dim", dimmed(label));
  }

  function putThumbnail(next, place, photo, side, nearest, furthest) {
    const key = `photo ${photo.id} ${side}`;
    const home = nearby(photo.lat, photo.lon);
    const at = !next.has(key) && place(map.latLngToContainerPoint(home), side, nearest, furthest);
    if (!at) return;
    const build = () => {
      const frame = element("div", "map-photo", { title: photo.title ?? "" });
      frame.dataset.photo = photo.id;
      frame.append(element("img", "", { src: photo.src, alt: photo.title ?? "" }));
      return frame;
    };
    const frame = putMarker(next, key, at, side, build, () => send({ photo: photo.id }));
    frame.style.setProperty("--colour", colourOf(photo.label));
    frame.dataset.number = photo.number || "";
    frame.classList.toggle("dim", dimmed(photo.label) && photo.id !== scene.focus);
    frame.classList.toggle("focus", photo.id === scene.focus);
    const leader = { color: colourOf(photo.label), weight: 1.25, interactive: false };
    if (!dimmed(photo.label)) L.polyline([home, map.containerPointToLatLng(at)], leader).addTo(shapes);
  }

  function putThumbnails(next, place) {
    const zoom = map.getZoom();
    const side = Math.round((zoom < 3 ? 46 : 58) * Math.min(1.4, Math.max(0.85, map.getSize().x / 780)));
    const depth = scene.regions.length ? (zoom < 3 ? 1 : zoom < 4 ? 3 : Infinity) : 12 * (zoom + 1);
    const focus = scene.thumbnails.find((photo) => photo.id === scene.focus);
    if (focus) putThumbnail(next, place, focus, 2 * side, 1.3 * side, 4 * side);
    const order = (photo) => photo.rank + 1000 * dimmed(photo.label);
    for (const photo of [...scene.thumbnails].sort((a, b) => order(a) - order(b))) {
      if (photo === focus || photo.rank >= (dimmed(photo.label) ? 1 : depth)) continue;
      putThumbnail(next, place, photo, side, 0.7 * side, (photo.rank ? 1.8 : 3) * side);
    }
    if (zoom < 6 || !pictureAddress) return;
    const listed = new Set(scene.thumbnails.map((photo) => photo.id));
    let tries = 400;
    eachVisibleDot((i) => {
      const [id, label] = [scene.ids[i], scene.labels[i]];
      if (!scene.pictures[i] || listed.has(id) || dimmed(label) || tries-- < 0) return;
      const src = pictureAddress(scene.pictures[i]);
      const photo = { id, label, src, lat: scene.dots.lat[i], lon: scene.dots.lon[i] };
      putThumbnail(next, place, photo, side, 0.7 * side, (zoom < 12 ? 0.7 : 3.5) * side);
    });
  }

  function arrange() {
    if (!scene) return;
    const next = new Map();
    const place = placer();
    shapes.clearLayers();
    scene.regions.forEach((region, label) => {
      const faint = dimmed(label) ? 0.3 : 1;
      const style = { color: colourOf(label), opacity: faint, fillOpacity: 0.1 * faint };
      if (region.outline) drawOutline(region.outline, { ...style, dashArray: region.thin ? "3 4" : null });
      putBadge(next, place, region, label);
    });
    if (scene.probe) drawOutline(scene.probe, { className: "probe", dashArray: "6 5", weight: 2 });
    putThumbnails(next, place);
    markers.forEach((marker, key) => next.has(key) || marker.remove());
    markers = next;
  }

  function dotAt(point) {
    let [found, nearest] = [null, 6];
    eachVisibleDot((i, left, top) => {
      const gap = Math.hypot(left - point.x, top - point.y);
      if (gap < nearest && scene.ids.length) [found, nearest] = [scene.ids[i], gap];
    });
    return found;
  }

  map.on("moveend", arrange);
  map.on("click", ({ containerPoint, latlng }) => {
    if (!scene) return;
    const [photo, { lat, lng }] = [dotAt(containerPoint), latlng.wrap()];
    if (photo !== null) send({ photo });
    else if (scene.asks_points) send({ point: `${lat.toFixed(3)},${lng.toFixed(3)}` });
  });

  return function show(next) {
    scene = {
      ...next,
      dots: readDots(next),
      labels: unpack(next.labels, Int8Array),
      ids: unpack(next.ids, Int32Array),
      pictures: unpack(next.pictures, Int32Array),
    };
    const [name, bounds] = scene.flight;
    if (bounds && flown !== undefined && name !== flown) {
      const fit = { padding: [40, 40], maxZoom: 15, duration: 0.7 };
      if (flown === null) map.fitBounds(bounds, { ...fit, animate: false });
      else map.flyToBounds(bounds, fit);
    }
    flown = name;
    dotTiles.forEach((coords, canvas) => paintDots(canvas, coords));
    arrange();
  };
};
