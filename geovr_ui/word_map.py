"""The map of one word, and where it looks."""

import numpy as np

from geovr_ui import address, page, tab
from geovr_ui.scene import Bounds, Scene, bounds, concept_scene, outline, surroundings
from geovr_ui.shelves import Side


def side_scene(side: Side) -> Scene:
    """With the thumbnails of its shelves, and of what else the budget allows."""
    result, selected = side.result, side.selected
    scene = concept_scene(side.inquiry, result)
    scene.selected = selected.number - 1 if selected else None
    for region in result.regions:
        listed = [shelf.photos for shelf in side.shelves if shelf.region is selected is region]
        photos = listed[0] if listed else page.budget().take(region.representatives)
        scene.add_thumbnails(photos, page.src, region.number - 1, region.number)
    for shelf in side.shelves:
        if shelf.icon == "my_location":
            scene.add_thumbnails(shelf.photos, page.src, label=-1)
    if point := address.POINT.get():
        scene.probe = outline(*point, result.settings.radius_km)
    asked = (result.concept, address.REGION.get(), tab.current().flights)
    scene.flight = repr(asked), _focus(side, scene) or _whole_view(side, scene)
    return scene


def _focus(side: Side, scene: Scene) -> Bounds | None:
    """Marks the photo that was clicked in a grid, and returns its surroundings."""
    wanted = address.FOCUS.get()
    for shelf in side.shelves:
        for photo in shelf.photos:
            if photo.id == wanted and photo.lat is not None and photo.lon is not None:
                scene.focus = photo.id
                if all(thumbnail["id"] != photo.id for thumbnail in scene.thumbnails):
                    scene.add_thumbnails([photo], page.src, label=-1)
                return surroundings(photo.lat, photo.lon, side.result.settings.radius_km)
    return None


def _whole_view(side: Side, scene: Scene) -> Bounds | None:
    lat, lon = np.asarray(scene.lat), np.asarray(scene.lon)
    if (region := side.selected) is None:
        return bounds(lat, lon)
    if region.round:
        return bounds(*np.transpose(scene.regions[region.number - 1]["outline"]))
    inside = np.asarray(scene.labels) == region.number - 1
    return bounds(lat[inside], lon[inside])
