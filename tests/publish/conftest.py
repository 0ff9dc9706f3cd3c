import json
import os

import pytest
from filelock import FileLock
from publish.live_pages import require_runtime, serving
from publish.small_course import write_small_course

from coursekit.lessons import lesson_paths
from coursekit.publish.site import write_site


def built_once(tmp_path_factory, name, lessons):
    """A site's folder and the warnings of its build, shared by all of pytest's workers."""
    pytest.importorskip("myst_nb")
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    out, record = shared / name, shared / f"{name}.json"
    with FileLock(shared / f"{name}.lock"):
        if not record.exists():
            warnings = write_site(lessons(shared / f"{name} source"), out)
            record.write_text(json.dumps(warnings), encoding="utf-8")
    warnings = json.loads(record.read_bytes())
    require_runtime(out, warnings)
    return out, warnings


@pytest.fixture(scope="session")
def built_site(tmp_path_factory):
    return built_once(tmp_path_factory, "whole site", lambda folder: lesson_paths())


@pytest.fixture(scope="session")
def built_small_site(tmp_path_factory):
    return built_once(tmp_path_factory, "small site", write_small_course)


@pytest.fixture(scope="session")
def site(built_site):
    return built_site[0]


@pytest.fixture(scope="session")
def small_site(built_small_site):
    return built_small_site[0]


@pytest.fixture(scope="module")
def served_site(site):
    with serving(site) as address:
        yield address
