from tests.annotation.libraries import taught_library  # noqa: F401
