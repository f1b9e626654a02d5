"""Results in plain words, the same on the page, in a report and in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geovr_core.workflows.result import Region, Result

LEFT_OUT = {
    "duplicates": "merged as near-duplicates",
    "over_quota": "past a photographer's first 20",
    "excluded": "excluded by you",
    "filtered": "filtered out",
    "unplaced": "with no position",
    "pending": "still being prepared",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{round(share, 3) + 0:.1%}".replace("-", "−")


def confidence(chance: float | None) -> str:
    return "–" if chance is None else "< 1%" if chance < 0.005 else f"{min(chance, 0.99):.0%}"


def span(interval: tuple[float, float] | None) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}" if interval else "–"


def decimal(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def chance(p_value: float | None) -> str:
    if p_value is None:
        return "–"
    return "< 0.001" if p_value < 0.001 else f"{p_value:.{3 if p_value < 0.1 else 2}f}"


def p_phrase(p_value: float | None) -> str:
    """Such as "p = 0.03" or "p < 0.001"."""
    return f"p = {chance(p_value)}".replace("= <", "<")


def town(region: str) -> str:
    """A region's name, where there is little room."""
    return region.removeprefix("Near ").split(",")[0]


def source_noun(result: Result) -> str:
    """What a region's sources are called."""
    return "photographer" if result.grouping == "photographer" else "source"


def region_counts(result: Result, region: Region, separator: str = " · ") -> str:
    sources = counted(region.sources, source_noun(result))
    return f"{counted(region.photos, 'photo')}{separator}{sources}"


def verdict_sentence(result: Result) -> str:
    word = f"“{result.concept}”"
    where = "from region to region" + " on this person’s trips" * (result.test_unit == "trip")
    if result.verdict == "regional":
        odd = result.odd_region and result.regions[result.odd_region - 1].name
        if odd:
            return f"{word} looks different {where}, most of all {_at(odd)}."
        return f"{word} looks different {where}."
    if result.verdict == "no evidence":
        return f"There is no clear sign that {word} looks different {where}."
    if result.verdict == "one place":
        place = max(result.regions, key=lambda region: region.sources).name
        return f"{word} is photographed in one place, {_at(place)}, so there is nothing to compare."
    if result.verdict == "untested":
        return f"{word} may differ from region to region, but that cannot be tested against chance."
    return f"{word} has too few photos to compare regions at these settings."


def score_sentence(result: Result) -> str | None:
    if result.regional_share is None:
        return result.reason
    figures = [f"95% interval {span(result.interval)}"] if result.interval else []
    if result.p_value is not None:
        figures.append(p_phrase(result.p_value))
    brackets = f" ({'; '.join(figures)})" if figures else ""
    share = percent(result.regional_share)
    score = (
        f"Region explains {share} of how its photos differ{brackets}."
        if result.regional_share > 0
        else f"Region explains none of how its photos differ: the share is {share}{brackets}."
    )
    if result.verdict == "no evidence" and (result.p_value or 1) <= 0.05:
        return f"{score} That is close, but “regional” takes p ≤ 0.01."
    return f"{score} {result.reason}" if result.reason else score


def most_different(result: Result) -> Region | None:
    """Of a regional word: the odd region out, or else the one that comes nearest to that."""
    scored = [region for region in result.regions if region.contrast is not None]
    if result.verdict != "regional" or len(scored) < 3:
        return None
    return max(scored, key=lambda r: (r.number == result.odd_region, r.contrast or 0))


def basis_sentence(result: Result) -> str:
    """What the result rests on."""
    who = f" by {counted(result.photographers, 'photographer')}" if result.photographers else ""
    rest = [f"{count:,} {LEFT_OUT[cause]}" for cause, count in result.left_out.items()]
    counts = (
        f"{counted(result.photos, 'photo')}{who}, {result.coverage:.0%} of them in "
        f"{counted(len(result.regions), 'region')}, grouped by {result.grouping}."
        if result.photos
        else "No photo is counted."
    )
    return counts + (f" Not counted: {', '.join(rest)}." if rest else "")


def confound_sentence(result: Result) -> str | None:
    if not result.confounds:
        return None
    names = {"service": "photo service", "season": "season"}
    causes = " and ".join(names[name] for name in result.confounds)
    return f"The regions also differ in {causes}, which could explain a difference in look."


def background_sentence(result: Result) -> str | None:
    if (background := result.background) is None:
        return None
    others = f"the library’s other photos, which score {percent(background.share)}"
    if background.exceeded:
        return f"That is clearly above {others}."
    opening = "But that" if result.verdict == "regional" else "That"
    return f"{opening} is not clearly above {others}."


def notes(result: Result, background: bool = True) -> list[str]:
    """All that follows the verdict, in the order to read it. A background is a study of its own."""
    compared = [background_sentence] if background else []
    writers = (score_sentence, *compared, confound_sentence, basis_sentence)
    return [sentence for write in writers if (sentence := write(result))]


def _at(region: str) -> str:
    return f"near {region.removeprefix('Near ')}" if region.startswith("Near ") else f"in {region}"
