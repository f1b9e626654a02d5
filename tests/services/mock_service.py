"""A local server that speaks the three services' protocols, and misbehaves on request."""

import json
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image

KEY = "0123456789abcdef0123456789abcdef"


@dataclass
class Shot:
    id: int
    word: str = "house"
    owner: str = ""
    lat: float | None = 35.0
    lon: float | None = 135.7
    open: bool = True
    public: bool = True
    uploaded: int = 1_600_000_000
    content: bytes | None = None
    extra: dict = field(default_factory=dict)
    """Replaces fields of the service's entry."""

    def picture(self):
        if self.content:
            return self.content
        pixels = np.random.default_rng(self.id).integers(0, 255, (6, 8, 3), np.uint8)
        file = BytesIO()
        Image.fromarray(pixels).resize((64, 48)).save(file, "JPEG")
        return file.getvalue()


def shots(count, word="house", first=1, **fields):
    return [
        Shot(number, word, **{"owner": f"owner{number}"} | fields)
        for number in range(first, first + count)
    ]


@dataclass
class Reply:
    body: bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None
    stall: bool = False
    """Falls silent after the headers."""
    drip: bool = False


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    time: float


class MockService(ThreadingHTTPServer):
    """`script[path]` lists what to send first there: a Reply, a function, or None for the truth."""

    request_queue_size = 32

    def __init__(self, now=time.monotonic):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.shots, self.requests, self.script = [], [], defaultdict(list)
        self.now, self.closing = now, threading.Event()
        self.page_size = None
        self.delay = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        return {
            "GEOVR_COMMONS_URL": f"{self.url}/commons",
            "GEOVR_FLICKR_URL": f"{self.url}/flickr",
            "GEOVR_INATURALIST_URL": f"{self.url}/inat",
            "GEOVR_CONTACT": "tests@example.org",
            "FLICKR_API_KEY": KEY,
        }

    @property
    def calls(self):
        return [request for request in self.requests if not request.path.startswith("/img/")]

    @property
    def downloads(self):
        return [request.path for request in self.requests if request.path.startswith("/img/")]

    def answer(self, request):
        self.requests.append(request)
        scripted = self.script[request.path].pop(0) if self.script[request.path] else None
        if scripted := scripted(request) if callable(scripted) else scripted:
            return scripted
        if request.path.startswith("/img/"):
            self.closing.wait(self.delay)
            found = self._by_id([request.path.split("/")[2]])
            return Reply(found[0].picture()) if found else Reply(status=404)
        return Reply(getattr(self, request.path.replace("/", "_"))(request.query, request))

    def _by_id(self, ids):
        return [shot for shot in self.shots if shot.public and str(shot.id) in ids]

    def _matching(self, word):
        return [shot for shot in self.shots if shot.public and shot.word == word]

    def _picture_url(self, shot, size="medium"):
        return f"{self.url}/img/{shot.id}/{size}.jpg"

    def _commons(self, query, request):
        if "pageids" in query:
            ids = query["pageids"].split("|")
            pages = [
                {"pageid": int(n)} | ({} if self._by_id([n]) else {"missing": True}) for n in ids
            ]
            return {"batchcomplete": True, "query": {"pages": pages}}
        found = self._matching(query["gsrsearch"].split(" filetype:")[0])
        start = int(query.get("gsroffset", 0))
        end = start + (self.page_size or int(query["gsrlimit"]))
        pages = [self.commons_page(shot, rank) for rank, shot in enumerate(found[start:end], start)]
        reply = {"batchcomplete": True}
        if pages:
            reply["query"] = {"pages": pages[::-1], "searchinfo": {"totalhits": len(found)}}
        if end < len(found):
            reply["continue"] = {"gsroffset": end, "continue": "gsroffset||"}
        return reply

    def commons_page(self, shot, rank=0):
        facts = {
            "Artist": f'<a href="//commons.wikimedia.org/wiki/User:X">{shot.owner}</a>',
            "LicenseShortName": "CC BY-SA 4.0" if shot.open else "Ask first",
            "DateTimeOriginal": "2019-05-04 10:20:30",
        }
        file = {
            "thumburl": self._picture_url(shot),
            "descriptionurl": f"https://commons.wikimedia.org/wiki/File:{shot.id}.jpg",
            "user": "UploadBot",
            "extmetadata": {key: {"value": value} for key, value in facts.items()},
        }
        page = {
            "pageid": shot.id,
            "title": f"File:{shot.id}.jpg",
            "index": rank,
            "imageinfo": [file],
        }
        if shot.lat is not None:
            spot = {"lat": shot.lat, "lon": shot.lon, "primary": True, "globe": "earth"}
            page["coordinates"] = [spot]
        return page | shot.extra

    def _flickr(self, query, request):
        if f'oauth_consumer_key="{KEY}"' not in request.headers["Authorization"]:
            message = f"Invalid API Key ({request.headers['Authorization']})"
            return {"stat": "fail", "code": 100, "message": message}
        if query["method"] == "flickr.photos.getInfo":
            if self._by_id([query["photo_id"]]):
                return {"stat": "ok", "photo": {"visibility": {"ispublic": 1}}}
            return {"stat": "fail", "code": 1, "message": "Photo not found"}
        first, last = int(query["min_upload_date"]), int(query.get("max_upload_date", 2**40))
        found = self._matching(query.get("text") or query["tags"])
        found = [shot for shot in found if first <= shot.uploaded <= last]
        size = self.page_size or int(query["per_page"])
        start = min((int(query["page"]) - 1) * size, 4000 - size)
        photos = [self.flickr_photo(shot) for shot in found[start : start + size]]
        pages = -(-len(found) // size)
        return {"stat": "ok", "photos": {"pages": pages, "total": str(len(found)), "photo": photos}}

    def flickr_photo(self, shot):
        return {
            "id": str(shot.id),
            "owner": shot.owner,
            "ownername": shot.owner.title(),
            "title": f"Photo {shot.id}",
            "latitude": str(shot.lat or 0),
            "longitude": shot.lon or 0,
            "accuracy": "16",
            "license": "4" if shot.open else "0",
            "datetaken": "2019-05-04 10:20:30",
            "datetakenunknown": "0",
            "tags": f"{shot.word} trip",
            "url_m": self._picture_url(shot),
        } | shot.extra

    def _inat_taxa_autocomplete(self, query, request):
        words = sorted({shot.word for shot in self.shots})
        taxa = [
            {"id": number, "name": f"Taxon {number}", "preferred_common_name": word.title()}
            for number, word in enumerate(words)
            if word.startswith(query["q"].lower())
        ]
        return {"results": taxa}

    def _inat_observations(self, query, request):
        if "id" in query:
            found = self._by_id(query["id"].split(","))
        else:
            words = sorted({shot.word for shot in self.shots})
            found = self._matching(query.get("q") or words[int(query["taxon_id"])])
        found = [shot for shot in found[::-1] if shot.id < int(query.get("id_below", 2**40))]
        page = found[: self.page_size or int(query["per_page"])]
        return {"total_results": len(found), "results": [self.observation(shot) for shot in page]}

    def observation(self, shot):
        photo = {"url": self._picture_url(shot, "square"), "license_code": None}
        return {
            "id": shot.id,
            "location": shot.lat and f"{shot.lat},{shot.lon}",
            "time_observed_at": "2019-05-04T10:20:30+09:00",
            "user": {"login": shot.owner, "name": None},
            "taxon": None,
            "photos": [photo | {"license_code": "cc-by"} if shot.open else photo],
        } | shot.extra


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        query = dict(parse_qsl(address.query or form))
        reply = self.server.answer(
            Request(address.path, query, dict(self.headers), self.server.now())
        )
        with suppress(ConnectionError):
            self._send(reply)

    do_POST = do_GET

    def _send(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if reply.stall:
            self.server.closing.wait()
        while reply.drip and body and not self.server.closing.wait(0.02):
            self.wfile.write(body[:1])
            body = body[1:]
        self.wfile.write(body[: reply.cut_at])

    def log_message(self, *parts):
        pass
