"""How `make test` shares the tests out, so that neither core waits for the other at the end.

A file's tests stay together, since a notebook's cells share a kernel. The tests that open a page or
run a build are slow and share nothing. They go last, one at a time, to whichever core is free.
"""

import pytest

ONE_AT_A_TIME = ("test_pages.py", "test_slides.py", "test_build.py", "test_rebuild.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.name not in ONE_AT_A_TIME:
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))
