"""The import form: where the photos are, and how to read them."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from geovr_core.library.store import Store
from geovr_core.sources.folder import ConceptsFrom
from geovr_core.sources.table_columns import choose_columns
from geovr_core.workflows import uploads
from geovr_core.workflows.importing import ImportRequest, typed_path
from geovr_core.workflows.uploads import Upload

PATH, FILES, FOLDER = "Path on this computer", "Upload files", "Upload a folder"
ROLE_LABELS = {
    "path": "Photo file",
    "lat": "Latitude",
    "lon": "Longitude",
    "concept": "Concept",
    "owner": "Photographer",
    "taken": "Date",
    "title": "Title",
    "tags": "Tags",
}
_UPLOAD, _ROUND = "import-upload", "import-round"


def import_form(store: Store) -> ImportRequest | None:
    """What the form asks for, or None while it names no source."""
    way = st.segmented_control(
        "Where the photos are", (PATH, FILES, FOLDER), default=PATH, required=True,
        key="import-way", label_visibility="collapsed",
    )  # fmt: skip
    request = _typed_source() if way == PATH else _uploaded_source(store, way == FOLDER)
    if request is None or not typed_path(request.source).exists():
        return request
    request = _table_options(request) if request.is_table else _folder_options(request)
    left, right = st.columns(2)
    concept = left.text_input("One concept for all", placeholder="Optional", key=_key("concept"))
    owner = right.text_input("One photographer for all", placeholder="Optional", key=_key("owner"))
    return replace(request, concept=concept.strip() or None, owner=owner.strip() or None)


def clear_form(store: Store, keep_upload: bool = False) -> None:
    _, upload = st.session_state.pop(_UPLOAD, ([], None))
    if upload and not keep_upload:
        uploads.discard(store, upload.folder)
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1


def version_of(path: str | None) -> int:
    """Changes when the file is saved again."""
    return typed_path(path).stat().st_mtime_ns if path and typed_path(path).exists() else 0


def _key(name: str) -> str:
    return f"import-{name}-{st.session_state.get(_ROUND, 0)}"


def _typed_source() -> ImportRequest | None:
    path = st.text_input(
        "Folder or table",
        placeholder="~/Pictures/houses",
        key=_key("path"),
    )
    return ImportRequest(str(typed_path(path))) if path.strip() else None


def _uploaded_source(store: Store, whole_folder: bool) -> ImportRequest | None:
    upload = _received(store, whole_folder)
    if upload is None:
        return None
    sources = {f"The table {table.relative_to(upload.folder)}": table for table in upload.tables}
    if upload.photos or not sources:
        sources["The photos themselves"] = upload.folder
    names = list(sources)
    source = sources[st.selectbox("Read positions from", names) if len(names) > 1 else names[0]]
    if source == upload.folder:
        return ImportRequest(str(source))
    others = (*upload.vectors, *(table for table in upload.tables if table != source))
    files = {str(path.relative_to(upload.folder)): str(path) for path in others}
    vectors = None
    if files:
        first = 0 if upload.vectors else None
        vectors = st.selectbox("Your own vectors", list(files), first, placeholder="None")
    return ImportRequest(
        str(source),
        photos=str(upload.photos) if upload.photos else None,
        vectors=files[vectors] if vectors else None,
    )


def _received(store: Store, whole_folder: bool) -> Upload | None:
    """The uploader's files, saved once for as long as they stay the same."""
    files = st.file_uploader(
        "A folder of photos"
        if whole_folder
        else "Photos, their sidecars, a table or a zip archive",
        accept_multiple_files="directory" if whole_folder else True,
        key=_key(f"files-{whole_folder}"),
    )
    ids = [file.file_id for file in files]
    saved_ids, upload = st.session_state.get(_UPLOAD, ([], None))
    if ids != saved_ids:
        if upload:
            uploads.discard(store, upload.folder)
            del st.session_state[_UPLOAD]
        upload = uploads.receive(store, [(file.name, file) for file in files]) if files else None
        st.session_state[_UPLOAD] = ids, upload
    return upload


def _folder_options(request: ImportRequest) -> ImportRequest:
    source = st.segmented_control(
        "Concepts come from",
        [source.value for source in ConceptsFrom],
        format_func={"subfolders": "Folder names", "keywords": "The photos’ keywords"}.__getitem__,
        default=request.concepts_from,
        required=True,
        key=_key("concepts-from"),
    )
    return replace(request, concepts_from=str(source))


def _table_options(request: ImportRequest) -> ImportRequest:
    names = _column_names(request.source, version_of(request.source))
    usual, picked = choose_columns(names), {}
    roles = list(ROLE_LABELS)
    for row in (roles[:3], roles[3:6], roles[6:]):
        for place, role in zip(st.columns(3), row, strict=False):
            key = _key(f"{role}-{hash(tuple(names))}")
            st.session_state.setdefault(key, usual.get(role))
            picked[role] = place.selectbox(
                ROLE_LABELS[role], names, index=None, placeholder="None", key=key
            )
    request = replace(request, columns=picked)
    if request.photos:
        return request
    left, right = st.columns(2)
    photos = left.text_input("Photos’ folder", placeholder="Beside the table", key=_key("photos"))
    vectors = request.vectors or right.text_input(
        "Your own vectors",
        placeholder="Optional",
        help="The path of a .npy matrix with a row for each row of the table, or of a table of "
        "paths and numbers. They are used in place of GeoVR’s features.",
        key=_key("vectors"),
    )
    return replace(request, photos=photos.strip() or None, vectors=vectors.strip() or None)


@st.cache_data(max_entries=8, show_spinner="Reading the table")
def _column_names(path: str, version: int) -> list[str]:
    from geovr_core.sources.table_file import load_table

    return list(load_table(Path(path), lambda number, reason: None).columns)
